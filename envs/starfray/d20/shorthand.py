"""What a d20 position's `range`, `to_act` and `ask` stand for."""

from __future__ import annotations

from starfray.core.agenda import ask, then
from starfray.core.names import Side
from starfray.core.sides import all_slots, fill, side_slots
from starfray.d20.rules import criticals
from starfray.d20.state import Battle
from starfray.d20.vocabulary import Decision, Readied, Station, Step
from starfray.errors import StarfrayError
from starfray.guide import Moment, Shorthand
from starfray.runtime.asking import Asked

MOST_DAMAGE = 30_000
RESULTS = {
    "weapon_damaged": criticals.WEAPON_DAMAGED,
    "weapon_destroyed": criticals.WEAPON_DESTROYED,
    "defense_damaged": criticals.DEFENSE_DAMAGED,
    "defense_destroyed": criticals.DEFENSE_DESTROYED,
}


def keep_range(battle: Battle) -> None:
    """The opening adds a square where that centres the lines. Blue gives it back."""
    red, blue = (
        [battle.ships[slot] for slot in side_slots(battle, side) if battle.ships[slot].in_play]
        for side in (Side.RED, Side.BLUE)
    )
    gap = min(ship.x for ship in blue) - max(ship.x + ship.space - 1 for ship in red)
    if gap < battle.starting_range:
        raise StarfrayError(f"position.range: this width leaves room for {gap} at most.")
    for ship in blue:
        ship.x -= gap - battle.starting_range


def give_turn(battle: Battle, slot: int) -> None:
    """The others follow by their `initiative`, highest first."""
    ships = battle.ships
    flying = [other for other in all_slots(battle) if ships[other].in_play]
    flying.sort(key=lambda other: (other != slot, -ships[other].initiative))
    fill(battle.order)
    battle.order[: len(flying)] = flying
    then(battle, Step.NEXT_TURN)


def _opportunity(battle: Battle, asked: Asked) -> None:
    ask(battle, Decision.OPPORTUNITY, asked.ship, Station.GUNNER, asked.enemy)


def _divide(battle: Battle, asked: Asked) -> None:
    asked.insist(battle.ships[asked.ship].members > 1)
    damage = asked.number("damage", 1, MOST_DAMAGE)
    ask(battle, Decision.DIVIDE, asked.ship, Station.CAPTAIN, asked.enemy, damage)


def _strike(battle: Battle, asked: Asked) -> None:
    result = list(RESULTS.values())[asked.choice("result", list(RESULTS))]
    criticals.apply_result(battle, asked.ship, asked.enemy, result)


def _readied(battle: Battle, asked: Asked) -> None:
    then(battle, Step.REACT, asked.ship, asked.enemy, asked.choice("readied", Readied.keys()))


SHORTHAND = Shorthand(
    range_keys=("starting_range",),
    ship_under_way={"flat_footed": False},
    keep_range=keep_range,
    give_turn=give_turn,
    fleeting=("flight", "turn", "acted", "delayed", "rammed", "rammed_hazards", "surprise_round"),
    ship_out_of_play={"members": 0, "hit_points": []},
    bring_opposite=lambda ship, enemy: setattr(ship, "y", enemy.y),
    moments={
        "opportunity": Moment(
            _opportunity, "working point defense, not yet used this round, and an adjacent enemy"
        ),
        "divide": Moment(_divide, "to be a wing", ("damage",)),
        "strike": Moment(_strike, "an enemy with two or more such things to lose", ("result",)),
        "readied": Moment(_readied, "to be able to act", ("readied",), decision="turn"),
    },
)
