"""Taking a seat while other players come and go."""

import pytest
from scenes import CODE, call, character_spawn, client_of, data, info_spawn

from agent import Bot
from crewmate.character import Character
from crewmate.llm import NoModel
from crewmate.refusals import Cause
from crewmate.wire import messages as wire
from crewmate.wire import rpcs

HOST, ME, FRIEND = map(client_of, range(3))
NAMED = data(call(1, rpcs.SetName(0, "Mango")))


def hear(bot, *roots):
    """The calls that the bot makes in answer, each with the client that it goes to."""
    packets = bot.step(bot.state.now + 0.1, [wire.to_client(*roots)])
    sent = (root for packet in packets for root in wire.from_client(packet.payload))
    return [
        (root.target, type(message.call))
        for root in sent
        if isinstance(root, wire.GameDataTo)
        for message in root.messages
    ]


@pytest.fixture
def bot():
    """Mango, who has spawned and asked the host for its name."""
    bot = Bot(CODE, Character("Mango"), NoModel())
    hear(bot)
    hear(bot, wire.JoinedGame(CODE, ME, HOST))
    asked = hear(bot, data(info_spawn(1), character_spawn(1)))
    assert asked == [(HOST, rpcs.CheckName), (HOST, rpcs.CheckColor)]
    return bot


@pytest.mark.parametrize(
    ("name", "cause"), [("mANGO", Cause.NAMESAKE), ("Mango", None), ("Mangos", None)]
)
def test_it_leaves_as_soon_as_a_friend_joins_with_its_name_in_other_capitals(bot, name, cause):
    hear(bot, NAMED)
    hear(bot, wire.PlayerJoined(CODE, FRIEND, HOST, wire.Profile(name)))
    assert (bot.done, bot.seating.cause) == (cause is not None, cause)


def test_a_namesake_who_has_gone_again_is_no_reason_to_leave(bot):
    came = wire.PlayerJoined(CODE, FRIEND, HOST, wire.Profile("mango"))
    hear(bot, NAMED, came, wire.PlayerRemoved(CODE, FRIEND, HOST, 0))
    assert bot.seating.seated
    assert not bot.done


def test_it_asks_the_new_host_for_the_name_that_the_old_one_never_gave(bot):
    asked = hear(bot, wire.PlayerRemoved(CODE, HOST, FRIEND, 0))
    assert asked == [(FRIEND, rpcs.CheckName), (FRIEND, rpcs.CheckColor)]
    hear(bot, NAMED)
    assert bot.seating.seated


@pytest.mark.parametrize("before", [NAMED, wire.StartGame(CODE)], ids=["named", "started"])
def test_it_does_not_ask_again_when_that_is_needless_or_a_ban(bot, before):
    assert hear(bot, before, wire.PlayerRemoved(CODE, HOST, FRIEND, 0)) == []
