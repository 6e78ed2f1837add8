"""How a battle came out, in a sentence that names its ships."""

from __future__ import annotations

from typing import Any

from starfray.core import hooks
from starfray.core.names import NOBODY, SIDES, Side
from starfray.core.outcomes import ROUND_LIMIT
from starfray.core.sides import opposing, side_slots
from starfray.definition import Ruleset
from starfray.guide import listing


def fleet_slots(battle: Any, side: int) -> list[int]:
    """A side's ships, without their craft."""
    return [slot for slot in side_slots(battle, side) if battle.ships[slot].carrier == NOBODY]


def fleets_of(ruleset: Ruleset, battle: Any, viewer: int) -> dict[str, list[str]]:
    """Each side's ships, as the viewer knows them."""
    names = ruleset.guide.ship_names(battle, viewer)
    return {
        side: [names[slot] for slot in fleet_slots(battle, number)]
        for number, side in enumerate(SIDES)
    }


def result_of(ruleset: Ruleset, battle: Any, viewer: int) -> str:
    """It has no last full stop. A battle that has not ended is taken to be broken off."""
    fleets = list(fleets_of(ruleset, battle, viewer).values())
    when = f"in round {battle.round}" if battle.round else "before the first round"
    if battle.ending == NOBODY:
        return f"The battle is broken off {when}, with no result"
    won = Side.RED if battle.red_reward >= 0 else Side.BLUE
    winners, losers = fleets[won], fleets[opposing(won)]
    verb = ("beat" if battle.red_reward else "draw") + "s" * (len(winners) == 1)
    outcome = f"{listing(winners)} {verb}{'' if battle.red_reward else ' with'} {listing(losers)}"
    if battle.ending == ROUND_LIMIT:
        return f"{outcome} at the limit of {battle.round} rounds. {_points(ruleset, battle)}"
    reason = ruleset.endings.at(battle.ending).text
    if battle.red_reward:
        loser = SIDES[opposing(won)]
        last = losers[0] if len(losers) == 1 else f"{loser}'s last ship"
        named = {"a side's last ship": last, "the winner": SIDES[won], "a side": loser}
        for stand_in, name in (
            named | {"the loser": last if "its" not in reason else loser}
        ).items():
            if reason.startswith(stand_in):
                reason = name + reason.removeprefix(stand_in)
                break
    return f"{outcome} {when}: {reason}"


def _points(ruleset: Ruleset, battle: Any) -> str:
    red, blue = (hooks.strength(battle, side) for side in (Side.RED, Side.BLUE))
    places = next((n for n in range(4) if f"{red:.{n}%}" != f"{blue:.{n}%}"), 0)
    shares = f"Red has {red:.{places}%} of its strength left, and blue {blue:.{places}%}."
    return f"{shares} {ruleset.guide.verdict(battle)}".rstrip(". ")
