"""The jump to hyperspace."""

from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.outcomes import finish
from starfray.d6.rules.contacts import tell
from starfray.d6.rules.damage import destroy
from starfray.d6.rules.dice import number_for, roll_code, roll_plain
from starfray.d6.rules.endings import take_out
from starfray.d6.rules.geometry import range_to
from starfray.d6.rules.systems import ionization, is_doomed, seat_for, skill_dice
from starfray.d6.rules.terrain import has_gate_ahead, is_running
from starfray.d6.rules.tractors import roll_beam
from starfray.d6.state import Battle, Ship
from starfray.d6.vocabulary import (
    Condition,
    Ending,
    Event,
    Feature,
    Goal,
    Level,
    Mishap,
    Roll,
    Skill,
    Station,
)

PLOTTING_ROUNDS = 12
NO_NAV_COMPUTER = 30
CONDITION_MODIFIER = (0, 5, 10, 10, 10)
IONIZED_MODIFIER = 5
HYPERDRIVE_MODIFIER = 10
NO_JUMP = 10  # the margin of failure at which nothing happens at all
MISHAP_UP_TO = (2, 4, 6, 8, 9, 10)  # the highest 2D roll for each mishap but the last
WELL_CORE = 6
WELL_REACH = (12, 18, 24, 36, 48)
WELL_MODIFIER = (30, 25, 15, 8, 3)


@rule
def has_hyperdrive(ship: Ship) -> bool:
    """One that can be used. A ship that is about to blow could not outlast the trip."""
    fitted = ship.design.features[Feature.HYPERDRIVE] != 0
    return fitted and not ship.hyperdrive_hits[Condition.SEVERE] and not is_doomed(ship)


@rule
def can_start_plotting(battle: Battle, ship: Ship) -> bool:
    return ship.plotting == 0 and battle.goal != Goal.RACE and has_hyperdrive(ship)


@rule
def start_plotting(battle: Battle, slot: int) -> None:
    battle.ships[slot].plotting = 1
    tell(battle, Event.PLOTS, slot)


@rule
def wants_to_jump(ship: Ship) -> bool:
    return ship.plotting > 0 and has_hyperdrive(ship) and not ship.this_round.jump_tried


@rule
def can_jump(battle: Battle, ship: Ship) -> bool:
    if not wants_to_jump(ship) or has_gate_ahead(battle, ship):
        return False
    well = battle.gravity_well
    if well.radius and range_to(ship, well) <= well.radius:
        return False
    return skill_dice(ship, Skill.ASTROGATION, seat_for(ship, Station.NAVIGATOR)) > 0


@rule
def _well_modifier(battle: Battle, ship: Ship) -> int:
    if battle.gravity_well.radius:
        for ring in range(len(WELL_REACH)):
            if range_to(ship, battle.gravity_well) <= WELL_REACH[ring]:
                return WELL_MODIFIER[ring]
    return 0


@rule
def jump_difficulty(battle: Battle, ship: Ship) -> int:
    """All but a tractor beam's part, which is rolled."""
    slowed = ship.hyperdrive_hits[Condition.LIGHT]
    difficulty = number_for(battle, Level.MODERATE)
    if ship.plotting <= PLOTTING_ROUNDS * (2 if slowed else 1):  # a jump in haste
        difficulty = 2 * difficulty + HYPERDRIVE_MODIFIER * slowed
    if not ship.design.features[Feature.NAV_COMPUTER]:
        difficulty += NO_NAV_COMPUTER
    difficulty += CONDITION_MODIFIER[ship.condition] + IONIZED_MODIFIER * ionization(ship)
    difficulty += HYPERDRIVE_MODIFIER * ship.hyperdrive_hits[Condition.HEAVY]
    return difficulty + battle.route + _well_modifier(battle, ship)


@rule
def try_jump(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    ship.this_round.jump_tried = True
    difficulty = jump_difficulty(battle, ship)
    if ship.held_by != NOBODY:
        difficulty += roll_beam(battle, ship.held_by, ship.held_with, slot)
    tell(battle, Event.TRIES_JUMP, slot, NOBODY, difficulty)
    dice = skill_dice(ship, Skill.ASTROGATION, seat_for(ship, Station.NAVIGATOR))
    pips = ship.design.skills[Skill.ASTROGATION].pips
    margin = difficulty - roll_code(battle, Roll.ASTROGATION, slot, dice, pips)
    if margin >= NO_JUMP:
        tell(battle, Event.NO_JUMP, slot)
    elif margin > 0 and _roll_mishap(battle, slot) == Mishap.COLLISION:
        destroy(battle, slot, Ending.CRASHED)
    else:
        emit(battle, Event.JUMPS, slot)
        take_out(battle, slot, Ending.WITHDREW)
        ship.left = True
        if is_running(battle, ship):
            finish(battle, ship.side, Ending.ESCAPED)


@rule
def _roll_mishap(battle: Battle, slot: int) -> int:
    total, mishap = roll_plain(battle, Roll.MISHAP, slot, 2), 0
    for highest in MISHAP_UP_TO:
        mishap += total > highest
    tell(battle, Event.MISHAP, slot, NOBODY, mishap)
    return mishap
