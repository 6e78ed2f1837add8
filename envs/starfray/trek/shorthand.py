"""What a Trek position's `range`, `to_act` and `ask` stand for."""

from __future__ import annotations

from starfray.core.agenda import ask, then
from starfray.core.names import NOBODY, Side
from starfray.guide import Moment, Shorthand
from starfray.runtime.asking import Asked
from starfray.trek.rules.attacks import attack_dice
from starfray.trek.rules.defenses import defenses_against
from starfray.trek.rules.power import declare, may_share
from starfray.trek.state import ABILITIES, MAX_POOL, MAX_RATING, Battle
from starfray.trek.vocabulary import Ability, Act, Decision, Station, Step


def give_turn(battle: Battle, slot: int) -> None:
    """The ship keeps its `auxiliary` and `attempted`. Any `initiative` that is given holds."""
    ships, count = battle.ships, battle.first_slot[Side.NEUTRAL]
    if not any(ship.initiative for ship in ships):
        for other in range(count):
            ships[other].initiative = (other - slot) % count
    then(battle, Step.RESUME, slot)
    for other in sorted(range(count), key=lambda other: ships[other].initiative):
        if ships[other].initiative > ships[slot].initiative:
            then(battle, Step.BEGIN_TURN, other)
    then(battle, Step.ROUND)


def _attack(battle: Battle, asked: Asked, decision: int, attacker: int, target: int) -> None:
    """The deciding ship may add power to its own roll, or to that of the ally that it is `for`."""
    ship, roller = asked.ship, asked.friend("for")
    battle.ships[ship].coordinated |= roller != ship
    full = attack_dice(battle, attacker, target, battle.ships[attacker].ratings[Ability.FIREPOWER])
    dice, against = (
        asked.number("dice", 0, MAX_POOL, full),
        defenses_against(battle, target, attacker),
    )
    asked.insist(dice and (against or decision == Decision.BOOST))
    asked.insist(roller == ship or may_share(battle, ship, roller))
    declare(battle, Act.ATTACK, attacker, target, dice, against)
    battle.attempt.aim = asked.choice("aim", Ability.keys(), NOBODY)
    battle.ships[attacker].attempted[Act.ATTACK] = True
    ask(battle, decision, ship, Station.ENGINEERING, roller)
    then(battle, Step.RESOLVE)


def _defend(battle: Battle, asked: Asked) -> None:
    _attack(battle, asked, Decision.DEFEND, asked.enemy, asked.friend("for"))


def _boost(battle: Battle, asked: Asked) -> None:
    _attack(battle, asked, Decision.BOOST, asked.friend("for"), asked.enemy)


def _divide(battle: Battle, asked: Asked) -> None:
    then(battle, Step.SUFFER, asked.ship, NOBODY, asked.number("damage", 1, ABILITIES * MAX_RATING))


def _starting_range(battle: Battle, asked: Asked) -> None:
    battle.round = 0
    ask(battle, Decision.STARTING_RANGE, asked.ship, Station.HELM)
    then(battle, Step.INITIATIVE)
    then(battle, Step.ROUND)


_POWER = "`auxiliary` dice in hand, an attack that is in range, and any ally within reach, unjammed"
SHORTHAND = Shorthand(
    range_keys=("starting_range",),
    under_way={"starting_range": "phaser"},
    give_turn=give_turn,
    fleeting=("attempt", "volley", "losses", "initiative", "attempted", "pursued"),
    moments={
        "defend": Moment(_defend, f"Defenses to add to, {_POWER}", ("dice", "aim", "for")),
        "boost": Moment(_boost, _POWER, ("dice", "aim", "for"), "for"),
        "divide": Moment(_divide, "two abilities left, and more points than that", ("damage",)),
        "starting_range": Moment(_starting_range, "an enemy", turn_of=None),
    },
)
