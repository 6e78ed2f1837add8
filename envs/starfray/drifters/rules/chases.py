"""Leaving the fight, and the chase that may follow."""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.objectives import must_get_away
from starfray.core.orders import offer
from starfray.core.sides import enemy_slots
from starfray.drifters.actions import Order
from starfray.drifters.rules.boarding.docking import strain_collar
from starfray.drifters.rules.combat.damage import (
    gain_heat,
    harm_hull,
    harm_system,
    start_drifting,
    take_out,
)
from starfray.drifters.rules.crew import holder
from starfray.drifters.rules.dice import man_station, take_the_helm, throw
from starfray.drifters.rules.space import band, is_contact, relocate, reveal, toward
from starfray.drifters.rules.spends.spending import bought, open_spends
from starfray.drifters.rules.stations.helm import SPEED_GAP, burn, may, outfly, strain_engine
from starfray.drifters.rules.systems import dissipation, is_flying, is_under_way, speed, tell
from starfray.drifters.state import AVERAGE, HARD, MAX_COUNT, Battle, Chase
from starfray.drifters.vocabulary import (
    Band,
    Ending,
    Facing,
    Goal,
    Move,
    Post,
    Skill,
    Station,
    System,
)
from starfray.drifters.vocabulary.agenda import Decision, Step
from starfray.drifters.vocabulary.events import Event
from starfray.drifters.vocabulary.rolls import Roll
from starfray.drifters.vocabulary.spends import Spend
from starfray.jit.machine import reset

SEAM_SAVING = 2
LEAD = 2  # from which the tallies move the range


@rule
def _is_the_quarry(battle: Battle, slot: int) -> bool:
    return battle.terms.goal == Goal.ESCAPE and slot == 0


@rule
def must_escape(battle: Battle, slot: int) -> bool:
    return _is_the_quarry(battle, slot) or must_get_away(battle, slot)


@rule
def _gets_clear(battle: Battle, slot: int) -> bool:
    """Since it Disengaged, the ship may have been crippled, held or collared."""
    ship = battle.ships[slot]
    if ship.held_by != NOBODY or ship.entangled or not is_under_way(ship):
        return False
    if ship.docked_with == NOBODY:
        return True
    return take_the_helm(battle, slot, AVERAGE) and strain_collar(battle, slot)


@rule
def get_away(battle: Battle, runner: int) -> None:
    """At the end of the round in which a ship Disengaged. Any enemy may then follow it."""
    ship = battle.ships[runner]
    if is_flying(ship) and not _gets_clear(battle, runner):
        ship.this_round.leaving = False
        tell(battle, Event.STAYS, runner)
    elif is_flying(ship):
        for other in enemy_slots(battle, runner):
            ask(battle, Decision.PURSUIT, other, Station.HELM, runner)
        then(battle, Step.DEPART, runner)


@rule
def offer_pursuit(battle: Battle, slot: int, runner: int) -> None:
    ship = battle.ships[slot]
    free = is_flying(ship) and ship.docked_with == NOBODY and not ship.this_round.leaving
    able = is_under_way(ship) and may(ship, Move.ADVANCE)
    unfollowed = battle.ships[runner].chase.against == NOBODY and is_contact(battle, slot, runner)
    if free and able and unfollowed and holder(ship, Post.HELM) != NOBODY:
        offer(battle, Order.PASS)
        offer(battle, Order.PURSUE)


@rule
def pursue(battle: Battle, slot: int, runner: int) -> None:
    if battle.ships[runner].this_round.heading_hidden:
        operator = holder(battle.ships[slot], Post.SENSORS)
        if operator == NOBODY:
            return
        man_station(battle, slot, operator, Post.SENSORS, Skill.ELECTRONICS, HARD, System.SENSORS)
        if not throw(battle, Roll.FOLLOW, slot):
            return
    reveal(battle, slot)
    begin_chase(battle, runner, slot)
    tell(battle, Event.PURSUES, slot, runner)
    battle.ships[runner].chase.tally = battle.ships[runner].this_round.head_start
    set_range(battle, runner)


@rule
def begin_chase(battle: Battle, runner: int, pursuer: int) -> None:
    ahead, behind = battle.ships[runner], battle.ships[pursuer]
    ahead.chase.against, behind.chase.against = pursuer, runner
    ahead.chase.running = True
    ahead.chase.starting_range = behind.chase.starting_range = band(battle, runner, pursuer)
    ahead.pose.bearings[pursuer], behind.pose.bearings[runner] = Facing.AFT, Facing.FORE
    ahead.stance.hidden_turn = behind.stance.hidden_turn = 0


@rule
def depart(battle: Battle, slot: int) -> None:
    """A ship that has Disengaged, and that nobody follows, is gone."""
    if battle.ships[slot].in_play and battle.ships[slot].chase.against == NOBODY:
        take_out(battle, slot, Ending.ESCAPED if _is_the_quarry(battle, slot) else Ending.WITHDREW)
        battle.ships[slot].left = True


@rule
def chase_target(battle: Battle, slot: int) -> int:
    ship = battle.ships[slot]
    seam = ship.chase.running and battle.terms.seam and ship.course_plotted
    return max(battle.terms.chase_length - SEAM_SAVING * seam, 1)


@rule
def _add(chase: Chase, successes: int) -> None:
    chase.tally = max(min(chase.tally + successes, MAX_COUNT), 0)


@rule
def chase_check(battle: Battle, slot: int, overburning: bool) -> None:
    ship = battle.ships[slot]
    chase = ship.chase
    if overburning:
        strain_engine(battle, slot)
    outfly(battle, slot, chase.against)
    battle.pool.boon += chase.boon
    battle.pool.bane += chase.bane
    chase.boon = chase.bane = False
    throw(battle, Roll.CHASE, slot)
    if overburning:
        burn(battle, slot)
    edge = speed(ship) - speed(battle.ships[chase.against])
    _add(chase, max(battle.result.successes + int(edge > 0) + int(edge >= SPEED_GAP), 0))
    open_spends(battle, Roll.CHASE, slot, chase.against)


@rule
def conclude_chase_check(battle: Battle, slot: int, other: int) -> None:
    chase, rival = battle.ships[slot].chase, battle.ships[other].chase
    chase.boon = bought(battle, Spend.TERRAIN)
    rival.bane = rival.bane or bought(battle, Spend.LEAD_THROUGH)
    _add(chase, int(bought(battle, Spend.SPURT)) - int(bought(battle, Spend.LOST_LINE)))
    _add(rival, int(bought(battle, Spend.SHORT_CUT)))
    harm_system(battle, slot, System.ENGINE, int(bought(battle, Spend.BURNT_ENGINE)))
    if bought(battle, Spend.CHASE_DRIFT):
        start_drifting(battle, slot)
    harm_hull(battle, slot, int(bought(battle, Spend.DEBRIS)), Ending.COLLISION)
    if chase.against != NOBODY:
        gain_ground(battle, slot, 0)


@rule
def gain_ground(battle: Battle, slot: int, successes: int) -> None:
    """Add to a tally, and see whether the chase is over. The ship that rolled is judged first."""
    ship = battle.ships[slot]
    _add(ship.chase, successes)
    other = ship.chase.against
    set_range(battle, slot if ship.chase.running else other)
    if ship.chase.tally >= chase_target(battle, slot):
        _end_chase(battle, slot, other)
    elif battle.ships[other].chase.tally >= chase_target(battle, other):
        _end_chase(battle, other, slot)


@rule
def _hold_at(battle: Battle, runner: int, pursuer: int, gap: int) -> None:
    behind = battle.ships[pursuer].pose
    relocate(battle, runner, behind.place + gap * toward(battle, pursuer, behind, runner))


@rule
def set_range(battle: Battle, runner: int) -> None:
    chase = battle.ships[runner].chase
    behind = battle.ships[chase.against].chase
    lead = chase.tally - behind.tally
    gap = chase.starting_range + int(lead >= LEAD) - int(lead <= -LEAD)
    gap = max(min(gap, Band.EXTREME), Band.SHORT)
    _hold_at(battle, runner, chase.against, gap)
    tell(battle, Event.TALLY, runner, chase.against, chase.tally, behind.tally, gap)


@rule
def _end_chase(battle: Battle, winner: int, loser: int) -> None:
    ship = battle.ships[winner]
    running = ship.chase.running
    reset(ship.chase)
    reset(battle.ships[loser].chase)
    if running:
        gain_heat(battle, winner, -dissipation(ship))  # it will not see the end of the round
        depart(battle, winner)
    else:
        _hold_at(battle, loser, winner, Band.SHORT)
        tell(battle, Event.CATCHES, winner, loser)
