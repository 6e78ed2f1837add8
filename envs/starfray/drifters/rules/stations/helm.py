"""The Helm's Maneuvers and Actions, and what a ship does when nobody can steer it."""

from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.outcomes import blame
from starfray.core.packing import has
from starfray.core.sides import all_slots, enemy_slots
from starfray.drifters.actions import Order
from starfray.drifters.rules.boarding.docking import collision_armor, tears_free
from starfray.drifters.rules.combat.damage import (
    gain_heat,
    harm_hull,
    harm_system,
    inflict_critical,
    start_drifting,
    take_out,
)
from starfray.drifters.rules.combat.locks import break_locks, is_jammed
from starfray.drifters.rules.crew import holder
from starfray.drifters.rules.dice import as_ordered, man_station, pilot_passes, piloting, throw
from starfray.drifters.rules.space import (
    FACINGS,
    band,
    band_from,
    bring_to,
    nearest_enemy,
    relocate,
    reveal,
    rotate,
    share_the_sky,
    toward,
)
from starfray.drifters.rules.spends.spending import bought, foe_of, open_spends, passed
from starfray.drifters.rules.systems import (
    SEARING,
    bands_at,
    handling,
    heat_tier,
    is_flying,
    is_under_way,
    overburn_speed,
    speed,
    tell,
    works,
)
from starfray.drifters.state import AVERAGE, HARD, ORBIT, Battle, Pose, Ship
from starfray.drifters.vocabulary import (
    GRID,
    Band,
    Ending,
    Facing,
    Function,
    Move,
    Post,
    Skill,
    Station,
    System,
)
from starfray.drifters.vocabulary.agenda import Decision
from starfray.drifters.vocabulary.events import Event
from starfray.drifters.vocabulary.rolls import Roll
from starfray.drifters.vocabulary.spends import Spend

OVERBURN_HEAT = EVASION_HEAT = 2
SUSTAINED = 3  # rounds of Overburn in a row, from which the engine is at risk
HANDLING_GAP, SPEED_GAP = 2, 3  # from which a difference tells, or tells double


@rule
def may(ship: Ship, move: int, casting_off: bool = False) -> bool:
    """Whether nothing bars this move to a pilot. One `casting_off` counts on getting free."""
    if has(ship.forbidden, move) or (ship.drifting and move <= Move.OVERBURN):
        return False
    if move in (Move.ADVANCE, Move.BREAK):
        return ship.held_by == NOBODY and not ship.entangled
    if move in (Move.REGAIN_CONTROL, Move.FIRE, Move.PULL_FREE):
        return True
    if move == Move.OVERBURN:
        if ship.chase.against != NOBODY and (
            has(ship.forbidden, Move.CHASE) or ship.held_by != NOBODY
        ):
            return False  # one check covers both
        return works(ship, System.ENGINE) and heat_tier(ship) < SEARING
    if move == Move.CHASE and ship.chase.against == NOBODY:
        return False
    tearing_away = casting_off or move == Move.DISENGAGE
    if ship.entangled or (ship.docked_with != NOBODY and not tearing_away):
        return False
    if move in (Move.CHANGE_FACING, Move.HARD_TURN):
        return True
    if move == Move.EVADE:
        return speed(ship) > 0
    return ship.held_by == NOBODY and is_under_way(ship)


@rule
def room_to_move(pose: Pose, other: Ship, advancing: bool) -> int:
    return band_from(pose, other) if advancing else Band.EXTREME - band_from(pose, other)


@rule
def destination(
    battle: Battle, slot: int, pose: Pose, other: int, bands: int, advancing: bool
) -> int:
    bands = min(bands, room_to_move(pose, battle.ships[other], advancing))
    return pose.place + toward(battle, slot, pose, other) * (bands if advancing else -bands)


@rule
def move(battle: Battle, slot: int, other: int, bands: int, advancing: bool) -> bool:
    """Advance or Break. False if the ship cannot."""
    ship = battle.ships[slot]
    bands = min(bands, bands_at(speed(ship)))
    if bands == 0 or not may(ship, Move.ADVANCE if advancing else Move.BREAK):
        return False
    if tears_free(battle, slot) and ship.in_play:
        place = destination(battle, slot, ship.pose, other, bands, advancing)
        if battle.ships[other].side != ship.side:
            battle.turn.bands_closed += abs(place - ship.pose.place) * (1 if advancing else -1)
        relocate(battle, slot, place)
        if not advancing:
            bring_to(battle, ship.pose, other, Facing.AFT)
        ship.last_move = battle.round
        tell(battle, Event.MOVES, slot, other, band(battle, slot, other))
    return True


@rule
def turn_by(battle: Battle, slot: int, quarters: int) -> None:
    ship, nearest = battle.ships[slot], nearest_enemy(battle, slot)
    rotate(battle, ship.pose, quarters)
    if nearest != NOBODY and ship.stance.hidden_turn == 0:
        tell(battle, Event.TURNS, slot, nearest, ship.pose.bearings[nearest])


@rule
def shift_elevation(battle: Battle, slot: int, rise: int) -> None:
    pose = battle.ships[slot].pose
    pose.elevation = max(min(pose.elevation + rise, 1), -1)
    tell(battle, Event.ELEVATION, slot, NOBODY, pose.elevation + 1)


@rule
def check_and_spend(battle: Battle, roll: int, slot: int) -> None:
    """An Average Pilot check whose effect waits for its spends."""
    piloting(battle, slot)
    throw(battle, roll, slot)
    open_spends(battle, roll, slot)


@rule
def conclude_hard_turn(battle: Battle, slot: int) -> None:
    ship, order = battle.ships[slot], battle.order
    if passed(battle):
        quarters = (ship.pose.bearings[order.target] - order.choice) % FACINGS
        if bought(battle, Spend.CONCEAL_FACING):
            ship.stance.hidden_turn = quarters
        turn_by(battle, slot, quarters)
    gain_heat(battle, slot, int(bought(battle, Spend.TURN_HEAT)))


@rule
def conclude_evasion(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    ship.stance.evasion = 1 + bought(battle, Spend.JINK)
    ship.this_round.evaded, ship.last_evasion = True, battle.round
    tell(battle, Event.EVADES, slot)
    if bought(battle, Spend.TURN_STARBOARD) or bought(battle, Spend.TURN_PORT):
        turn_by(battle, slot, 1 if bought(battle, Spend.TURN_STARBOARD) else -1)
    if bought(battle, Spend.SHED_LOCKS):
        for other in enemy_slots(battle, slot):
            break_locks(battle, other, slot)
    gain_heat(battle, slot, EVASION_HEAT * bought(battle, Spend.EVASION_HEAT))
    if bought(battle, Spend.EVASION_DRIFT):
        start_drifting(battle, slot)
    if not passed(battle) and not _is_anchored(ship):
        if ship.hidden:
            slide(battle, slot, False)
        else:
            foe = foe_of(battle, slot, nearest_enemy(battle, slot))
            ask(battle, Decision.SHIFT, foe, Station.COMMAND, slot)


@rule
def _is_anchored(ship: Ship) -> bool:
    return ship.docked_with != NOBODY or ship.held_by != NOBODY or ship.chase.against != NOBODY


@rule
def slide(battle: Battle, slot: int, closer: bool) -> None:
    pose = battle.ships[slot].pose
    way = toward(battle, slot, pose, nearest_enemy(battle, slot))
    tell(battle, Event.SLIDES, slot)
    relocate(battle, slot, pose.place + (way if closer else -way))


@rule
def take_position(battle: Battle, slot: int) -> None:
    """The detail is one of the four facings under each of BRING, FLANK and DENY."""
    ship, other = battle.ships[slot], battle.order.target
    option, facing = Order.BRING + battle.order.choice, battle.order.choice % FACINGS
    lag = speed(battle.ships[other]) - speed(ship)
    piloting(battle, slot)
    battle.pool.bane += int(lag > 0) + int(lag >= SPEED_GAP)
    if not throw(battle, Roll.TAKE_POSITION, slot):
        if ship.hidden:
            turn_by(battle, slot, 1)
        else:
            ask(battle, Decision.SLEW, other, Station.COMMAND, slot)
    elif option >= Order.DENY:
        ship.stance.denied_ship, ship.stance.denied_facing = other, facing
        tell(battle, Event.DENIES, slot, other, facing)
    elif option >= Order.FLANK:
        target = battle.ships[other]
        target.pose.bearings[slot] = (facing - target.stance.hidden_turn) % FACINGS
        tell(battle, Event.FLANKS, slot, other, facing)
    else:
        ship.pose.bearings[other] = facing
        tell(battle, Event.TURNS, slot, other, facing)


@rule
def strain_engine(battle: Battle, slot: int) -> None:
    """Count this round's Overburn. From the third in a row, the engineer must hold the engine."""
    ship = battle.ships[slot]
    in_a_row = ship.overburns if ship.last_overburn == battle.round - 1 else 0
    ship.overburns, ship.last_overburn = min(in_a_row + 1, SUSTAINED), battle.round
    if ship.overburns < SUSTAINED:
        return
    engineer = holder(ship, Post.ENGINEERING)
    if engineer != NOBODY:
        man_station(battle, slot, engineer, Post.ENGINEERING, Skill.CRAFT, AVERAGE, GRID)
        if throw(battle, Roll.SUSTAIN, slot):
            return
    harm_system(battle, slot, System.ENGINE, 1)


@rule
def burn(battle: Battle, slot: int) -> None:
    """The effect of the Overburn check that has just been thrown."""
    ship = battle.ships[slot]
    if battle.result.successes >= 1:
        ship.stance.overburn = overburn_speed(ship)
        tell(battle, Event.OVERBURNS, slot, NOBODY, ship.stance.overburn)
    gain_heat(battle, slot, OVERBURN_HEAT)


@rule
def overburn(battle: Battle, slot: int) -> None:
    strain_engine(battle, slot)
    check_and_spend(battle, Roll.OVERBURN, slot)
    burn(battle, slot)


@rule
def conclude_overburn(battle: Battle, slot: int) -> None:
    harm_system(battle, slot, System.ENGINE, int(bought(battle, Spend.ENGINE_DAMAGE)))
    if bought(battle, Spend.EXTRA_MOVE):
        ask(battle, Decision.EXTRA_MOVE, slot, Station.HELM)


@rule
def outfly(battle: Battle, slot: int, other: int) -> None:
    """The pool of a Disengage or chase check, in which Handling sets the difficulty."""
    ship = battle.ships[slot]
    edge = 0 if other == NOBODY else handling(ship) - handling(battle.ships[other])
    difficulty = AVERAGE + int(edge <= -HANDLING_GAP) - int(edge >= HANDLING_GAP)
    as_ordered(battle, slot, Skill.PILOT, difficulty, System.HELM)
    battle.pool.bane += is_jammed(ship, Function.NAVIGATION)


@rule
def disengage(battle: Battle, slot: int) -> None:
    nearest = nearest_enemy(battle, slot)
    outfly(battle, slot, nearest)
    throw(battle, Roll.DISENGAGE, slot)
    open_spends(battle, Roll.DISENGAGE, slot, nearest)


@rule
def conclude_disengage(battle: Battle, slot: int) -> None:
    now = battle.ships[slot].this_round
    if passed(battle):
        now.leaving, now.head_start = True, bought(battle, Spend.HEAD_START)
        now.heading_hidden = bought(battle, Spend.HIDE_HEADING)
        tell(battle, Event.DISENGAGES, slot)
    if bought(battle, Spend.REACTION_SHOT):
        for other in enemy_slots(battle, slot):
            ask(battle, Decision.REACTION, other, Station.GUNNERY, slot)


@rule
def regain_control(battle: Battle, slot: int) -> None:
    piloting(battle, slot)
    if throw(battle, Roll.REGAIN_CONTROL, slot):
        battle.ships[slot].drifting = battle.ships[slot].running_cold = False
        tell(battle, Event.REGAINS_CONTROL, slot)


@rule
def conclude_approach(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    if passed(battle):
        ship.altitude -= 1
        tell(battle, Event.ALTITUDE, slot, NOBODY, ship.altitude)
    if ship.altitude == 0:
        take_out(battle, slot, Ending.LANDED)
    elif bought(battle, Spend.DESCENT):
        ship.altitude = min(ship.altitude, ORBIT - 1)
        start_drifting(battle, slot)


@rule
def drift(battle: Battle, slot: int) -> None:
    """At the end of a round in Uncontrolled Drift, or in Descent once below orbit."""
    ship = battle.ships[slot]
    if ship.altitude < ORBIT:
        _descend(battle, slot)
    elif not _is_anchored(ship):
        way = ship.heading or toward(battle, slot, ship.pose, nearest_enemy(battle, slot))
        tell(battle, Event.SLIDES, slot)
        relocate(battle, slot, ship.pose.place + way)
        for other in all_slots(battle):
            there = is_flying(battle.ships[other]) and share_the_sky(battle, slot, other)
            if other != slot and there and ship.in_play and band(battle, slot, other) == 0:
                _collide(battle, slot, other)


@rule
def _collide(battle: Battle, slot: int, other: int) -> None:
    ship = battle.ships[slot]
    if battle.ships[other].side != ship.side:
        reveal(battle, other)
    if pilot_passes(battle, Roll.AVOID_COLLISION, slot, HARD - 1):  # drifting adds the last step
        return
    tell(battle, Event.COLLIDES, slot, other)
    blame(battle, slot)
    force = ship.design.scale + speed(ship)
    for struck in (other, slot):
        harm_hull(battle, struck, force - collision_armor(battle.ships[struck]), Ending.COLLISION)
    start_drifting(battle, other)


@rule
def _descend(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    ship.altitude -= 1
    tell(battle, Event.ALTITUDE, slot, NOBODY, ship.altitude)
    if ship.altitude == 0:
        tell(battle, Event.CRASHES, slot)
        harm_hull(battle, slot, 2 * ship.design.scale + speed(ship), Ending.COLLISION)
        inflict_critical(battle, slot)
        if ship.in_play:
            take_out(battle, slot, Ending.LANDED)
