"""The combat sequence: deployment, awareness, the surprise round and the rounds that follow."""

from starfray.core.agenda import then
from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY, Side
from starfray.core.outcomes import begin_round, out_of_rounds
from starfray.core.sides import all_slots, enemy_slots, fill, opposing, side_slots
from starfray.d20.rules.cloaks import is_cloaked
from starfray.d20.rules.crew import check
from starfray.d20.rules.endings import breaks_off, has_ended, hit_points_left, run_out_of_time
from starfray.d20.rules.initiative import next_to_act, place_of, roll_initiative
from starfray.d20.rules.objects import drift_hazards
from starfray.d20.rules.turns import begin_turn
from starfray.d20.rules.wings import fit_out
from starfray.d20.state import Battle
from starfray.d20.vocabulary import Event, Roll, Step


@rule
def prepare(battle: Battle) -> None:
    for slot in all_slots(battle):
        ship = battle.ships[slot]
        if ship.carrier == NOBODY:
            fit_out(battle, ship, ship.design.wing)
        else:
            ship.in_play = False
            battle.ships[ship.carrier].craft = battle.ships[ship.carrier].design.craft
    for side in (Side.RED, Side.BLUE):
        _deploy(battle, side)
        battle.starting_strength[side] = hit_points_left(battle, side)
    then(battle, Step.OPEN)
    then(battle, Step.NEXT_TURN)


@rule
def _deploy(battle: Battle, side: int) -> None:
    """In line abreast, a square apart. Blue's line is red's, turned half round the board."""
    breadth = -1
    for slot in side_slots(battle, side):
        breadth += battle.ships[slot].space + 1 if battle.ships[slot].in_play else 0
    front = (battle.width + 1 - battle.starting_range) // 2
    top = max((battle.height - breadth) // 2, 0)
    for slot in side_slots(battle, side):
        ship = battle.ships[slot]
        if ship.in_play:
            last_x, last_y = max(battle.width - ship.space, 0), max(battle.height - ship.space, 0)
            x, y = min(max(front - ship.space, 0), last_x), min(top, last_y)
            ship.x, ship.y = (x, y) if side == Side.RED else (last_x - x, last_y - y)
            top += ship.space + 1
            far = ship.side == Side.BLUE  # each rounds the middle toward its own edge
            ship.last_seen.x, ship.last_seen.y = (last_x + far) // 2, (last_y + far) // 2


@rule
def _sees_the_enemy(battle: Battle, slot: int) -> bool:
    """Without a check: the enemy is not lying in ambush, and not all of it is cloaked."""
    if battle.ambusher == opposing(battle.ships[slot].side):
        return False
    for other in enemy_slots(battle, slot):
        if battle.ships[other].in_play and not is_cloaked(battle.ships[other]):
            return True
    return False


@rule
def open_battle(battle: Battle) -> None:
    aware = unaware = 0
    for slot in all_slots(battle):
        if not battle.ships[slot].in_play:
            continue
        if _sees_the_enemy(battle, slot) or check(
            battle, slot, Roll.AWARENESS, battle.awareness_dc
        ):
            aware |= 1 << slot
        else:
            unaware += 1
            emit(battle, Event.UNAWARE, slot)
    battle.surprise_round = aware != 0 and unaware > 0
    if battle.surprise_round:
        emit(battle, Event.SURPRISE)
        for slot in all_slots(battle):
            if aware >> slot & 1:
                roll_initiative(battle, slot)


@rule
def _next_round(battle: Battle) -> None:
    battle.surprise_round = False
    for slot in all_slots(battle):
        ship = battle.ships[slot]
        ship.acted = ship.delayed = ship.took_opportunity = False
        fill(ship.rammed, False)
        fill(ship.rammed_hazards, False)
        if ship.in_play and battle.order[place_of(battle, slot)] == NOBODY:
            roll_initiative(battle, slot)
    begin_round(battle)


@rule
def next_turn(battle: Battle) -> None:
    if has_ended(battle):
        return
    if next_to_act(battle) == NOBODY:
        if battle.round > 0 and battle.hazard_count > 0:
            drift_hazards(battle)
        if has_ended(battle) or breaks_off(battle):
            return
        if out_of_rounds(battle):
            run_out_of_time(battle)
            return
        _next_round(battle)
    begin_turn(battle, next_to_act(battle))
    then(battle, Step.NEXT_TURN)
