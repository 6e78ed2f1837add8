"""Large battles: the lines of ships that fight around those that act for themselves."""

from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY, Side
from starfray.core.orders import offer
from starfray.core.outcomes import finish
from starfray.core.sides import enemy_slots, flagship, number_in_side, opposing
from starfray.drifters.actions import MAX_LINE, Order
from starfray.drifters.rules.combat.damage import (
    harm_hull,
    inflict_critical,
    past_defenses,
    weaken_line,
)
from starfray.drifters.rules.combat.locks import is_jammed
from starfray.drifters.rules.crew import commander
from starfray.drifters.rules.dice import bare_pool, gather, throw
from starfray.drifters.rules.systems import is_flying, out_of_control
from starfray.drifters.state import AVERAGE, EASY, HARD, MAX_COUNT, SEVERE, Battle, LineShip, Ship
from starfray.drifters.vocabulary import Ending, Function, Skill, Station
from starfray.drifters.vocabulary.agenda import Decision
from starfray.drifters.vocabulary.events import Event
from starfray.drifters.vocabulary.rolls import Roll
from starfray.jit.machine import reset

LOSS_PER_SUCCESS, LOSS_ON_A_TIE = 3, 2
STRAY_DICE = 3


@rule
def is_large(battle: Battle) -> bool:
    return battle.lines[Side.RED].starting_strength > 0


@rule
def _lead(battle: Battle, roll: int, side: int, difficulty: int) -> int:
    """The net Successes of a side's commander, and none for a side without one."""
    slot = flagship(battle, side)
    leader = commander(battle.ships[slot], slot)
    if leader == NOBODY:
        return 0
    gather(battle, slot, leader, Skill.LEADERSHIP, difficulty)
    if roll == Roll.BATTLE_CHECK:
        battle.pool.boon += battle.lines[side].objective_met
        ship = battle.ships[slot]
        battle.pool.bane += ship.last_comms_jam == battle.round or is_jammed(ship, Function.COMMS)
    throw(battle, roll, slot)
    return max(battle.result.successes, 0)


@rule
def _battle_check(battle: Battle, side: int) -> int:
    own, theirs = battle.lines[side].strength, battle.lines[opposing(side)].strength
    difficulty = SEVERE if 3 * own <= theirs else HARD if 3 * own <= 2 * theirs else AVERAGE
    return _lead(battle, Roll.BATTLE_CHECK, side, EASY if 2 * own >= 3 * theirs else difficulty)


@rule
def clash(battle: Battle) -> None:
    margin = _battle_check(battle, Side.RED) - _battle_check(battle, Side.BLUE)
    for side in (Side.RED, Side.BLUE):
        behind = -margin if side == Side.RED else margin
        chooser = flagship(battle, opposing(side) if behind > 0 else side)
        if behind >= 0:
            weaken_line(battle, side, LOSS_PER_SUCCESS * behind or LOSS_ON_A_TIE)
        ask(battle, Decision.KNOCK_OUT, chooser, Station.COMMAND, NOBODY, side)
    if margin != 0:
        winner = flagship(battle, Side.RED if margin > 0 else Side.BLUE)
        ask(battle, Decision.STRAY_FIRE, winner, Station.COMMAND)


@rule
def offer_knock_outs(battle: Battle, side: int) -> None:
    """The loss may be saved toward a ship that it does not yet cover."""
    line = battle.lines[side]
    for index in range(MAX_LINE):
        scale = line.ships[index].scale
        if scale > 0:
            offer(battle, Order.KNOCK_OUT + index if scale <= line.unassigned else Order.PASS)


@rule
def knock_out(battle: Battle, chooser: int, side: int, index: int) -> None:
    line = battle.lines[side]
    line.unassigned -= line.ships[index].scale
    emit(battle, Event.KNOCKED_OUT, battle.first_slot[side], NOBODY, line.ships[index].scale)
    reset(line.ships[index])
    ask(battle, Decision.KNOCK_OUT, chooser, Station.COMMAND, NOBODY, side)


@rule
def offer_stray_fire(battle: Battle, slot: int) -> None:
    """At any enemy that is in the open and in no chase, if the line has a gun left."""
    armed = False
    for index in range(MAX_LINE):
        armed = armed or battle.lines[battle.ships[slot].side].ships[index].damage > 0
    for other in enemy_slots(battle, slot):
        ship = battle.ships[other]
        if armed and is_flying(ship) and not ship.hidden and ship.chase.against == NOBODY:
            offer(battle, Order.AGAINST + number_in_side(battle, other))


@rule
def _bite(gun: LineShip, ship: Ship) -> int:
    """A gun's damage, less all that the ship's screens and Armor can stop."""
    through = past_defenses(ship, gun.type, gun.damage + MAX_COUNT, gun.pierce, gun.armor_bypass)
    return through if gun.damage > 0 else 0


@rule
def take_stray_fire(battle: Battle, slot: int) -> None:
    """From the gun in the enemy line that would hurt it most."""
    ship = battle.ships[slot]
    line = battle.lines[opposing(ship.side)]
    gun = line.ships[0]
    for index in range(MAX_LINE):
        if _bite(line.ships[index], ship) > _bite(gun, ship):
            gun = line.ships[index]
    if gun.damage == 0:
        return
    bare_pool(battle, 0, STRAY_DICE, AVERAGE)
    battle.pool.bane = ship.stance.evasion
    if throw(battle, Roll.STRAY_FIRE, slot):
        damage = gun.damage + battle.result.successes - 1
        ship.under_fire = True
        harm_hull(battle, slot, past_defenses(ship, gun.type, damage, gun.pierce, gun.armor_bypass))
        if out_of_control(ship) and not gun.no_crit:
            inflict_critical(battle, slot)


@rule
def _gives_way(battle: Battle, side: int) -> bool:
    line = battle.lines[side]
    if line.strength == 0:
        return True
    return (
        2 * line.strength <= line.starting_strength and _lead(battle, Roll.RALLY, side, HARD) == 0
    )


@rule
def see_who_holds(battle: Battle) -> None:
    red, blue = _gives_way(battle, Side.RED), _gives_way(battle, Side.BLUE)
    if red or blue:
        finish(
            battle, NOBODY if red == blue else Side.BLUE if red else Side.RED, Ending.LINE_BROKEN
        )
