"""What must hold for any bytes. Seeded tests call these, and so does the fuzzer:

pip install atheris
python tests/fuzz_targets.py hazel|parser|bot|recording CORPUS_FOLDER -max_total_time=600
"""

import contextlib
import gzip
import sys
import tempfile
from pathlib import Path

if __name__ == "__main__":
    import atheris

    instrumented = atheris.instrument_imports(
        ["agent", "among_us_protocol", "crewmate", "gamenight", "hazel_client"]
    )
else:
    instrumented = contextlib.nullcontext()

with instrumented:
    from scenes import (
        CODE,
        MEETING,
        SHIP,
        Scene,
        call,
        client_of,
        control_of,
        data,
        host_spawn,
        info_spawn,
        lobby_packets,
        start_packets,
    )

    from agent import Bot
    from crewmate.character import Character
    from crewmate.errors import UserError
    from crewmate.llm import NoModel
    from crewmate.wire import messages as wire
    from crewmate.wire import objects, rpcs, systems
    from crewmate.wire.codec import encode, frame
    from game_state import Options, Role
    from gamenight.recording.datagrams import read_datagrams
    from gamenight.recording.timeline import read_timeline
    from hazel_client import HazelConnection

CUT = b"\xfe\xfe"  # Parts the datagrams in one input.
ROLES = (Role.CREWMATE, Role.IMPOSTOR, Role.SHAPESHIFTER, Role.ENGINEER, Role.PHANTOM, Role.TRACKER)


def hazel(blob):
    sent = []
    link = HazelConnection(sent.append, 0)
    for number, datagram in enumerate(blob.split(CUT)):
        link.send(b"x", True, number / 5)
        payload = link.receive(datagram, number / 5)
        link.tick(number / 5)
        assert payload is None or datagram.endswith(payload)
    assert all(len(datagram) <= 4 for datagram in sent)


def parser(blob):
    """The parser alone, which takes many more inputs a second than a whole bot does."""
    scene = Scene.playing(Role.IMPOSTOR)
    for part in blob.split(CUT):
        scene.parser.advance(scene.state.now + int.from_bytes(part[:1]) / 10)
        scene.parser.parse_message(part[1:])


def bot(blob):
    """The first byte picks a map and a role. Then each part is a pause and a payload."""
    map_id, role = divmod(int.from_bytes(blob[:1]) % 42, 6)
    roles = [Role.CREWMATE, ROLES[role], Role.IMPOSTOR, Role.CREWMATE, Role.CREWMATE]
    player = Bot(CODE, Character("P1"), NoModel())
    player.step(0, [wire.to_client(*lobby_packets(5, 1, Options(map_id=map_id % 6)))])
    player.step(1, [wire.to_client(*start_packets(roles, map_id))] if map_id < 6 else [])
    now = 20.0
    for part in blob[1:].split(CUT)[:40]:
        now += 0.1 + int.from_bytes(part[:1]) / 10
        for packet in (*player.step(now, [part[1:]]), *player.step(now + 0.05, [])):
            assert len(packet.payload) <= wire.PAYLOAD_LIMIT


def recording(blob):
    with tempfile.TemporaryDirectory() as folder:
        for name, content in (("plain", blob), ("zipped", gzip.compress(blob, 1))):
            path = Path(folder, name)
            path.write_bytes(content)
            try:
                read_timeline(read_datagrams(path)).to_json()
            except UserError as error:
                assert name in str(error)


def bot_seed():
    """A little of everything that a game holds."""
    hud = encode(objects.MeetingHud(((0, objects.VoteArea(2)),)))
    roots = [
        data(wire.Data(control_of(2) + 2, encode(objects.Movement(9, (1j, 2j))))),
        data(wire.Data(SHIP, frame(3, encode(systems.Reactor(30.0))) + frame(7, b"\1\2\3"))),
        data(wire.Data(SHIP, frame(16, b"\3\0\0") + frame(14, b"\1") + frame(18, b"\1\1"))),
        data(call(2, rpcs.EnterVent(1), part=1), call(1, rpcs.SnapTo(3j, 500), part=2)),
        data(call(2, rpcs.Shapeshift(control_of(0), True)), call(2, rpcs.StartVanish())),
        data(call(2, rpcs.MurderPlayer(control_of(3), 1)), call(3, rpcs.SetRole(4))),
        data(wire.Rpc(100000 + client_of(1), rpcs.SetTasks((1, 5, 9))), info_spawn(7)),
        data(call(0, rpcs.StartMeeting(3)), host_spawn(objects.MEETING, MEETING, hud)),
        data(call(0, rpcs.SendChat("P2 vented in elec")), call(4, rpcs.SendChat("P1 where?"))),
        data(call(4, rpcs.SendQuickChat(rpcs.QuickSentence(900, (rpcs.QuickPlayer(2),))))),
        wire.PlayerRemoved(CODE, client_of(4), client_of(0), 0),
        data(wire.Rpc(MEETING, rpcs.VotingComplete(((0, 2), (1, 253)), 2, False))),
        data(wire.Rpc(MEETING, rpcs.CloseMeeting()), wire.Despawn(control_of(4))),
        data(wire.Data(901, objects.write_manager(Options(impostors=3)))),
        wire.EndGame(CODE, 0),
        *lobby_packets(3, 1, Options()),
    ]
    return CUT.join(b"\x50" + wire.to_client(root) for root in roots)


def recording_seed():
    joined = wire.to_client(*lobby_packets(2, 1, Options())).hex()
    return (
        '{"kind":"header","format":1,"t":0,"dir":"in","hex":"0901"}\n'
        f'{{"kind":"steps","seat":0,"steps":[[1,[[1,"in","00{joined}",1]]]]}}\n'
        '{"kind":"finish","seat":0,"t":2}\n'
    ).encode()


SEEDS = {
    hazel: [CUT.join([b"\1\0\1hi", b"\x0a\0\2\1", b"\x0c\x80\1", b"\0x", b"\x09\1\1\0\0\x07"])],
    parser: [bot_seed(), *bot_seed().split(CUT)],
    bot: [bytes([first]) + bot_seed() for first in range(42)],
    recording: [recording_seed()],
}

if __name__ == "__main__":
    target, corpus = globals()[sys.argv.pop(1)], Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]):
        (corpus / f"seed{number}").write_bytes(seed)
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()
