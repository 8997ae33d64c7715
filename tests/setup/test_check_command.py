import re
from base64 import b64encode
from contextlib import closing
from ipaddress import IPv4Address
from pathlib import Path

import pytest
from impostor_server import free_port
from setup_stand_ins import DOMAIN, GamePort, command, ollama, unpaced, web_server

from crewmate.address import Address
from crewmate.errors import UserError
from crewmate.wire.codes import game_code_to_int
from crewmate.wire.options import OPTIONS
from crewmate.wire.versions import RELEASE_NUMBERS, VERSIONS, VIPER_PROBE
from game_state import Options, Role, RoleOptions
from gamenight.checks import model
from gamenight.checks.matchmaker import Matchmaker, address_finding, https_finding
from gamenight.checks.udp import Answer
from gamenight.commands import check, setup
from gamenight.setup.domain import Domain
from hazel_client import DISCONNECT, HELLO

__all__ = ["command", "ollama", "unpaced"]

EVERY_VERSION = {version.number for version in VERSIONS} | set(RELEASE_NUMBERS.values())
LOBBY = f"/api/games/{game_code_to_int('REDSUS')}"


@pytest.fixture
def server(command, unpaced):
    """A healthy stand-in for Impostor. `server.check(...)` runs the command against it."""
    port = free_port()
    with web_server(port) as web, closing(GamePort(port, set(EVERY_VERSION))) as web.udp:
        hand_out(web, port)
        list_lobby(web)
        web.check = lambda *arguments: command(check, "--server", f"127.0.0.1:{port}", *arguments)
        yield web


def hand_out(web, port):
    ip = int.from_bytes(IPv4Address("127.0.0.1").packed, "little")
    web.pages["/api/games"] = 200, {}, {"Ip": ip, "Port": port}


def list_lobby(web, players=3, **options):
    settings = b64encode(OPTIONS.write(Options(**options))[1:]).decode()
    web.pages[LOBBY] = 200, {}, {"Game": {"PlayerCount": players, "Options": settings}}


def test_all_is_well(server, ollama):
    out = server.check(" redsus ")
    assert out.code == 0
    for link in ["UDP", "HTTP", "Public address", "Ollama", "Model", "GPU", "One line"]:
        assert out[link].startswith("OK")
    assert out["Game versions"].endswith("16.0.5 to 16.1, 17.0 to 17.4, 18.0")
    assert out["Lobby"] == "OK REDSUS has 3 of 15 players, on 17.0 to 17.4"
    assert out.text.endswith("The bot can play.\n")


def test_it_says_only_hello_and_goodbye(server):
    server.check("REDSUS")
    assert {datagram[0] for datagram in server.udp.datagrams} == {HELLO, DISCONNECT}


def test_it_tests_what_the_bots_settings_file_names(server, command, ollama):
    address = f"127.0.0.1:{server.server_port}"
    Path("crewmate.toml").write_text(f'server = "{address}"\nmodel = "tiny"\ngame_version = "18.0"')
    out = command(check, "REDSUS")
    assert out["UDP"] == f"OK {address} answers"
    assert "ollama pull tiny" in out["Model"]
    assert re.match("FAIL .*the bot is set to 18.0", out["Lobby"])
    server.udp.accepted.remove(VERSIONS[0].number)
    assert re.match("FAIL .*the bot is set to 18.0", command(check)["Game versions"])


def test_nothing_is_running(command):
    out = command(check, "REDSUS", "--server", f"localhost:{free_port()}")
    assert out.code == 1
    assert re.match("FAIL .*Start Impostor", out["UDP"])
    assert out["Lobby"].startswith("SKIP")
    assert re.match("FIX .*ollama serve", out["Ollama"])


def test_a_misspelt_server(command):
    out = command(check, "--server", "paly.example.com")
    assert re.match("FAIL .*has no IPv4 address.*spelling", out["UDP"])
    assert re.match("FIX .*has no IPv4 address.*A record", out["HTTPS"])


@pytest.mark.parametrize("arguments", [["ABC"], ["--server", "matchmaker.among.us"]])
def test_bad_arguments_contact_nobody(server, arguments):
    with pytest.raises(UserError):
        server.check(*arguments)
    assert not server.asked
    assert not server.udp.datagrams


def test_the_web_side_passes_but_udp_is_blocked(server):
    server.udp.close()
    out = server.check()
    assert out.code == 1
    assert out["HTTP"].startswith("OK")
    assert re.match("FAIL .*though Impostor is running.*firewall", out["UDP"])


@pytest.mark.parametrize(
    ("newest", "refused"), [("17.0", "17.0.1"), ("17.3.1", "17.4"), ("17.4", "18.0")]
)
def test_names_the_first_game_version_that_is_locked_out(server, newest, refused):
    releases = VERSIONS[1].releases
    later = releases[releases.index(newest) + 1 :]
    server.udp.accepted -= {VERSIONS[0].number, *(RELEASE_NUMBERS[name] for name in later)}
    out = server.check()
    assert out.code == 0
    assert re.match(f"FIX .*{newest}; refuses {refused} and later.*--update", out["Game versions"])


def test_every_release_that_has_its_own_number_is_listed():
    later = {release for version in VERSIONS for release in version.releases[1:]}
    assert later - set(RELEASE_NUMBERS) == {"16.1"}  # It sends the number of 16.0.5.


def test_a_server_that_refuses_every_version(server):
    server.udp.accepted.clear()
    out = server.check()
    assert (out.code, out["UDP"][:2], out["Game versions"][:4]) == (1, "OK", "FAIL")


@pytest.mark.parametrize(
    "page",
    [
        (200, {}, b"<html>router</html>"),
        (200, {}, {"Ip": -1, "Port": 1}),
        (200, {}, b" " * 70_000 + b'{"Ip": 16777343, "Port": 1}'),
        (302, {"Location": "/elsewhere"}, b""),
    ],
    ids=["page", "range", "long", "redirect"],
)
def test_another_program_on_the_http_port(server, page):
    server.pages["/api/games"] = page
    out = server.check("REDSUS")
    assert out.code == 0
    assert re.match("FIX .*is not Impostor", out["HTTP"])
    assert server.asked == ["/api/games"]


def test_the_public_port_is_tested_apart_from_the_bots(server):
    hand_out(server, free_port())
    out = server.check()
    assert out["UDP"].startswith("OK")
    assert re.match("FIX .*does not answer over UDP", out["Public address"])


def test_the_domain_given_to_setup_is_tested(server, command):
    assert "--domain" in server.check()["HTTPS"]
    command(setup, "--domain", f"{DOMAIN}:{free_port()}")
    out = server.check()
    assert re.match(f"FIX no answer from https://{DOMAIN}.*Start Caddy", out["HTTPS"])
    assert re.match("FIX .*only the server's own computer", out["Public address"])


def test_plain_http_does_not_pass_for_https(server):
    out = server.check("--domain", f"{DOMAIN}:{server.server_port}")
    assert re.match("FIX .*no certificate", out["HTTPS"])


def test_another_site_at_the_domain():
    finding = https_finding(Matchmaker(f"https://{DOMAIN}", status=404), Domain(DOMAIN))
    assert "Another site" in finding.cure


class CannedProber:
    def __init__(self, answer):
        self.hello = lambda *_: answer


@pytest.mark.parametrize(
    ("ip", "domain", "answer", "expected"),
    [
        ("11.22.33.44", Domain(DOMAIN), Answer.REFUSED, "OK .*answers over UDP$"),
        ("11.22.33.44", Domain(DOMAIN), Answer.SILENT, "FIX .*is at 127.0.0.1.*restart Impostor"),
        ("192.168.1.5", Domain(DOMAIN), Answer.ACCEPTED, "FIX .*own network"),
        ("100.64.0.7", Domain(DOMAIN), Answer.ACCEPTED, "FIX .*own network"),
        ("192.168.1.5", None, Answer.ACCEPTED, "OK .*only for the server's own network"),
        ("127.0.0.1", None, Answer.ACCEPTED, "FIX .*own computer"),
        ("0.0.0.0", None, Answer.ACCEPTED, "FIX .*no address"),
    ],
)
def test_addresses_that_a_distant_server_may_hand_out(command, ip, domain, answer, expected):
    found = address_finding(Address(ip), f"https://{DOMAIN}", domain, CannedProber(answer))
    assert re.match(expected, f"{found.status.name} {found.detail} {found.cure}".strip())


@pytest.mark.parametrize(
    ("lobby", "code", "expected"),
    [
        ({"players": 10, "max_players": 10}, 0, "FIX .*full"),
        ({"mode": 2}, 1, "FAIL .*Hide n Seek"),
        ({"version": 99}, 1, "FAIL .*Update the bot"),
        ({"version": 9}, 0, "OK .*16.0.0 or 16.0.5 to 16.1"),
    ],
)
def test_lobbies(server, lobby, code, expected):
    list_lobby(server, **lobby)
    out = server.check("REDSUS")
    assert out.code == code
    assert re.match(expected, out["Lobby"])


def test_a_lobby_that_does_not_exist(server):
    server.pages[LOBBY] = 404, {}, {"Errors": [{"Reason": 3}], "Game": None}
    out = server.check("REDSUS")
    assert out.code == 1
    assert re.match("FAIL REDSUS is not on this server.*region", out["Lobby"])


def test_vipers_are_flagged_only_where_they_are_thrown_out(server):
    list_lobby(server, roles={Role.VIPER: RoleOptions(1, 100)})
    assert "Viper" not in server.check("REDSUS").text
    server.udp.accepted.remove(VERSIONS[0].number)
    assert "Set Vipers to 0" in server.check("REDSUS")["Roles"]


def test_an_old_server_that_lets_future_versions_in_does_not_pass_for_a_new_one(server):
    list_lobby(server, roles={Role.VIPER: RoleOptions(1, 100)})
    server.udp.accepted.add(VIPER_PROBE.number)
    out = server.check("REDSUS")
    assert re.match("FIX .*refuses 18.0", out["Game versions"])
    assert "Set Vipers to 0" in out["Roles"]


@pytest.mark.parametrize(
    ("setting", "value", "link", "cure"),
    [
        ("models", set(), "Model", "ollama pull gemma2:2b"),
        ("gpu_share", 0.66, "GPU", "66% .*smaller model"),
        ("gpu_share", 0, "GPU", "0% .*driver"),
        ("fault", "nonsense", "Ollama", "OLLAMA_HOST"),
        ("fault", "midstream", "Model", "unexpectedly stopped"),
    ],
)
def test_model_trouble_has_a_cure_and_does_not_stop_play(
    server, ollama, setting, value, link, cure
):
    setattr(ollama, setting, value)
    out = server.check()
    assert out.code == 0
    assert re.match(f"FIX .*{cure}", out[link])


def test_a_slow_line(server, ollama, monkeypatch):
    monkeypatch.setattr(model, "SLOW_SECONDS", 0)
    assert re.match(r"FIX \d+\.\d s.*smaller model", server.check()["One line"])


def test_the_models_raw_text_never_reaches_the_terminal(server, ollama):
    ollama.answer = lambda _: "\x1b[2J banana"
    out = server.check()
    assert "\x1b" not in out.text
    assert "would have discarded" in out["One line"]
