"""Setting a battle up, and the sequence of a round."""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.dice import draw
from starfray.core.names import NOBODY, Side
from starfray.core.outcomes import (
    begin_round,
    is_over,
    out_of_rounds,
)
from starfray.core.sides import all_slots, opposing, side_slots
from starfray.drifters.rules import lines
from starfray.drifters.rules.boarding.fighting import end_round_inside
from starfray.drifters.rules.chases import begin_chase
from starfray.drifters.rules.crew import holder, seat
from starfray.drifters.rules.endings import count_hanging_back, judge_at_the_limit, judge_losses
from starfray.drifters.rules.space import in_tie_order
from starfray.drifters.rules.stations.engineering import dissipate, tick_hazards
from starfray.drifters.rules.stations.helm import drift
from starfray.drifters.rules.stations.support import emergency_exit
from starfray.drifters.rules.systems import UNUSABLE, is_flying
from starfray.drifters.rules.turn.initiative import fill_next_slot, muster
from starfray.drifters.state import Battle, Ship
from starfray.drifters.vocabulary import Arrival, Door, Post, Station, System, Zone
from starfray.drifters.vocabulary.agenda import Decision, Step
from starfray.jit.machine import reset


@rule
def prepare(battle: Battle) -> None:
    terms, blue = battle.terms, battle.first_slot[Side.BLUE]
    for slot in all_slots(battle):
        ship = battle.ships[slot]
        _commission(ship, slot)
        ship.hidden = ship.side == terms.hidden and not ship.stowed
        ship.pose.place = terms.starting_range if ship.side == Side.BLUE else 0
        for other in side_slots(battle, opposing(ship.side)):
            ship.pose.bearings[other] = terms.facings[ship.side]
    if terms.crippled:
        prize = battle.ships[blue]
        prize.system_damage = prize.design.system_points
        prize.marks[System.REACTOR] = min(UNUSABLE, prize.system_damage)
    if terms.starts_in_chase:
        begin_chase(battle, 0, blue)
    then(battle, Step.OPEN)
    then(battle, Step.ROUND)


@rule
def _commission(ship: Ship, slot: int) -> None:
    design = ship.design
    ship.stowed, ship.chaff = ship.carrier != NOBODY, design.chaff
    ship.doors[Zone.HATCH] = Door.SHUT
    for mount in range(design.mount_count):
        ship.mounts[mount].ammo = design.mounts[mount].ammo
    for person in range(design.crew_count):
        ship.crew[person].aboard = slot
        seat(ship.crew[person], design.crew[person].post)


@rule
def open_battle(battle: Battle) -> None:
    if battle.wins_ties == NOBODY:
        battle.wins_ties = draw(battle, 2)
    for slot in side_slots(battle, Side.RED):
        ship = battle.ships[slot]
        if ship.stowed or ship.chase.against != NOBODY:
            continue
        if battle.terms.arrival == Arrival.EMERGENCY:
            emergency_exit(battle, slot)
        elif battle.terms.arrival == Arrival.PLANNED and holder(ship, Post.ASTROGATION) != NOBODY:
            ask(battle, Decision.OFFSET, slot, Station.ASTROGATION)


@rule
def next_round(battle: Battle) -> None:
    if out_of_rounds(battle):
        judge_at_the_limit(battle)
        return
    begin_round(battle)
    for slot in all_slots(battle):
        ship = battle.ships[slot]
        reset(ship.this_round)
        ship.stance.hidden_turn = 0
        for mount in range(ship.design.mount_count):
            ship.mounts[mount].fired = ship.mounts[mount].reacted = False
    muster(battle)
    fill_next_slot(battle)
    then(battle, Step.ROUND)


@rule
def end_round(battle: Battle) -> None:
    count_hanging_back(battle)
    if lines.is_large(battle):
        lines.clash(battle)
    then(battle, Step.COOL)


@rule
def cool(battle: Battle) -> None:
    """Heat Dissipation, and then the ordnance that is still tracking."""
    for turn in all_slots(battle):
        slot = in_tie_order(battle, battle.wins_ties, turn)
        ship = battle.ships[slot]
        if ship.in_play:
            dissipate(battle, slot)
        for index in range(len(ship.flights)):
            if ship.flights[index].missiles > 0 and ship.flights[index].due <= battle.round:
                then(battle, Step.TRACK, slot, NOBODY, index)
    then(battle, Step.UPKEEP)


@rule
def upkeep(battle: Battle) -> None:
    """Ongoing effects, drift, Slow-Firing, and the ships that leave."""
    for turn in all_slots(battle):
        slot = in_tie_order(battle, battle.wins_ties, turn)
        ship = battle.ships[slot]
        tick_hazards(battle, slot)
        end_round_inside(battle, slot)
        if ship.drifting and is_flying(ship):
            drift(battle, slot)
        for mount in range(ship.design.mount_count):
            state = ship.mounts[mount]
            state.reloading -= state.reloading > 0 and not state.fired
        if ship.this_round.leaving and is_flying(ship):
            then(battle, Step.GET_AWAY, slot)
    judge_losses(battle)
    if lines.is_large(battle) and not is_over(battle):
        lines.see_who_holds(battle)
