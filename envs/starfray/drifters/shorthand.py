"""What a Void Drifters position's `range`, `to_act` and `ask` stand for."""

from __future__ import annotations

from collections.abc import Callable

from starfray.core.agenda import ask, then
from starfray.core.names import NOBODY, SIDES
from starfray.core.packing import put
from starfray.core.sides import all_slots
from starfray.drifters.designs import MAX_SALVO
from starfray.drifters.rules.combat.damage import weaken_line
from starfray.drifters.rules.combat.weapons import listed_damage
from starfray.drifters.rules.crew import holder
from starfray.drifters.rules.spends.spending import open_spends
from starfray.drifters.rules.stations.gunnery import discharge
from starfray.drifters.rules.systems import is_flying
from starfray.drifters.rules.turn.initiative import begin_turn
from starfray.drifters.state import MAX_COUNT, Battle
from starfray.drifters.vocabulary import Post, Station
from starfray.drifters.vocabulary.agenda import Decision, Step
from starfray.drifters.vocabulary.events import weapon_name
from starfray.drifters.vocabulary.rolls import Roll
from starfray.drifters.vocabulary.spends import Spend
from starfray.guide import Moment, Shorthand
from starfray.runtime.asking import Asked

Stage = Callable[[Battle, Asked], None]
MOST_SYMBOLS = 20
# Those whose spends need no more than the two ships. Any other is reached by its order.
CHECKS = Roll.ATTACK, Roll.EVADE, Roll.HARD_TURN, Roll.OVERBURN, Roll.DISENGAGE, Roll.RAM


def _muster(battle: Battle, side: int) -> None:
    """This side has the first Initiative slot, and the sides then take slots by turns."""
    flying = [battle.ships[slot] for slot in all_slots(battle) if is_flying(battle.ships[slot])]
    sides = [ship.side for ship in flying]
    turns = sorted((sides[:n].count(own), own != side, own) for n, own in enumerate(sides))
    for ship in flying:
        ship.has_slot = ship.waiting = True
    for number, (_, _, own) in enumerate(turns):
        battle.slots[number].side = own
    battle.slot_count, battle.next_slot = len(turns), 0
    if battle.wins_ties == NOBODY:
        battle.wins_ties = side


def give_turn(battle: Battle, slot: int) -> None:
    _muster(battle, battle.ships[slot].side)
    battle.next_slot = 1
    if is_flying(battle.ships[slot]):
        begin_turn(battle, slot)
    then(battle, Step.NEXT_SLOT)
    then(battle, Step.ROUND)


def _fire(battle: Battle, asked: Asked, slot: int, target: int, shots: int, usual: int = 0) -> None:
    """As it stands once the last of these shots has been rolled."""
    ship = battle.ships[slot]
    names = [weapon_name(ship.design, mount) for mount in range(ship.design.mount_count)]
    mount = asked.weapon(names, usual)
    post = Post.MOUNT_0 + mount if holder(ship, Post.MOUNT_0 + mount) != NOBODY else Post.HELM
    discharge(battle, slot, max(holder(ship, post), 0), post, mount, target, shots, 0)
    battle.volley.rolled = shots


def _check(
    battle: Battle, asked: Asked, roller: int, target: int, symbols: tuple[str, ...]
) -> None:
    roll = CHECKS[asked.choice("check", [check.key for check in CHECKS], 0)]
    if roll == Roll.ATTACK:
        _fire(battle, asked, roller, target, 1)
    battle.result.successes = asked.number("successes", -MOST_SYMBOLS, MOST_SYMBOLS)
    for key in symbols:
        setattr(battle.result, key, asked.number(key, 0, MOST_SYMBOLS, 0))
    open_spends(battle, roll, roller, target)


def _boons(battle: Battle, asked: Asked) -> None:
    _check(battle, asked, asked.ship, asked.enemy, ("boons", "breakthroughs"))


def _banes(battle: Battle, asked: Asked) -> None:
    _check(battle, asked, asked.enemy, asked.ship, ("banes", "calamities"))


def _under_fire(decision: int) -> Stage:
    def stage(battle: Battle, asked: Asked) -> None:
        hits = asked.numbers("hits", MAX_COUNT, MAX_SALVO, [0])
        design = battle.ships[asked.enemy].design
        ordnance = (
            m for m in range(design.mount_count) if design.mounts[m].interceptable != NOBODY
        )
        _fire(battle, asked, asked.enemy, asked.friend("for"), len(hits), next(ordnance, 0))
        volley = battle.volley
        weapon = design.mounts[volley.mount]
        asked.insist(weapon.interceptable != NOBODY)
        volley.hit_count = len(hits)
        for hit, damage in zip(volley.hits, hits, strict=False):
            hit.damage = damage or listed_damage(weapon)
        ask(battle, decision, asked.ship, Station.GUNNERY)
        then(battle, Step.LAND, asked.enemy)

    return stage


def _about_the_enemy(decision: int) -> Stage:
    return lambda battle, asked: ask(battle, decision, asked.ship, Station.COMMAND, asked.enemy)


def _reaction(battle: Battle, asked: Asked) -> None:
    battle.check.roll, battle.check.ship = Roll.DISENGAGE, asked.enemy
    put(battle.check.bought, Spend.REACTION_SHOT, True)
    ask(battle, Decision.REACTION, asked.ship, Station.GUNNERY, asked.enemy)


def _between_rounds(stage: Stage) -> Stage:
    def whole(battle: Battle, asked: Asked) -> None:
        _muster(battle, battle.ships[asked.ship].side)
        stage(battle, asked)
        then(battle, Step.ROUND)

    return whole


@_between_rounds
def _pursuit(battle: Battle, asked: Asked) -> None:
    battle.ships[asked.enemy].this_round.leaving = True
    ask(battle, Decision.PURSUIT, asked.ship, Station.HELM, asked.enemy)
    then(battle, Step.DEPART, asked.enemy)


@_between_rounds
def _offset(battle: Battle, asked: Asked) -> None:
    ask(battle, Decision.OFFSET, asked.ship, Station.ASTROGATION)


@_between_rounds
def _next_ship(battle: Battle, asked: Asked) -> None:
    ask(battle, Decision.NEXT_SHIP, asked.ship, Station.COMMAND)
    battle.next_slot = 1
    then(battle, Step.NEXT_SLOT)


@_between_rounds
def _knock_out(battle: Battle, asked: Asked) -> None:
    side = asked.choice("line", SIDES, battle.ships[asked.enemy].side)
    weaken_line(battle, side, asked.number("loss", 1, MAX_COUNT))
    ask(battle, Decision.KNOCK_OUT, asked.ship, Station.COMMAND, NOBODY, side)


@_between_rounds
def _stray_fire(battle: Battle, asked: Asked) -> None:
    ask(battle, Decision.STRAY_FIRE, asked.ship, Station.COMMAND)


_CHECK, _HITS = ("check", "weapon", "successes"), ("weapon", "hits", "for")
_SPEND = "symbols enough for a spend that would do something"
_ORDNANCE = "an attack with a weapon that is Interceptable"
_LINES = 'battle lines, as in the scenario "large_battle"'
SHORTHAND = Shorthand(
    range_keys=("terms", "starting_range"),
    give_turn=give_turn,
    fleeting=(
        *("turn", "order", "orders", "check", "volley"),
        *("slots", "has_slot", "waiting", "this_round"),
    ),
    moments={
        "boons": Moment(_boons, _SPEND, (*_CHECK, "boons", "breakthroughs"), "ship"),
        "banes": Moment(_banes, _SPEND, (*_CHECK, "banes", "calamities")),
        "intercept": Moment(
            _under_fire(Decision.INTERCEPT), f"point defense or chaff, and {_ORDNANCE}", _HITS
        ),
        "stop_hit": Moment(_under_fire(Decision.STOP_HIT), f"unlike hits from {_ORDNANCE}", _HITS),
        "shift": Moment(_about_the_enemy(Decision.SHIFT), "an enemy"),
        "slew": Moment(_about_the_enemy(Decision.SLEW), "an enemy"),
        "reaction": Moment(_reaction, "a manned weapon that bears on the enemy"),
        "pursuit": Moment(_pursuit, "a pilot, and to be free to Advance", turn_of=None),
        "offset": Moment(_offset, "an enemy", turn_of=None),
        "next_ship": Moment(_next_ship, "an ally", turn_of=None),
        "knock_out": Moment(
            _knock_out, f"{_LINES}, and a loss that covers a ship", ("line", "loss"), None
        ),
        "stray_fire": Moment(_stray_fire, f"{_LINES}, and two enemies in the open", turn_of=None),
    },
)
