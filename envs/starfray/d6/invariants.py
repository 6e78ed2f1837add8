"""What must hold in every D6 position."""

from operator import le

from starfray.core.agenda import waiting_tasks
from starfray.core.names import NOBODY, Side
from starfray.core.sides import all_slots, count_in_play, ship_id
from starfray.core.state import Task
from starfray.d6.rules.dice import BAND_HIGH, BAND_LOW
from starfray.d6.rules.systems import (
    best_speed,
    full_move,
    must_move,
    seat_count,
    shield_pips,
    shortest_move,
)
from starfray.d6.rules.terrain import gate_count
from starfray.d6.state import FATAL_MOVES, MAX_GUNS, SEATS, SLOTS, UNLIMITED, Battle, Ship
from starfray.d6.vocabulary import (
    Condition,
    Cover,
    Decision,
    Dodge,
    Goal,
    Kind,
    Level,
    Skill,
    Speed,
    Step,
)
from starfray.errors import NO_SEQUEL, require


def check(battle: Battle) -> None:
    for level in Level:
        in_band = BAND_LOW[level] <= battle.difficulty[level] <= BAND_HIGH[level]
        require(in_band, f"the {level.text} difficulty number is outside its band")
    require(battle.goal != Goal.RACE or gate_count(battle), "a race needs gates")
    order = [slot for slot in battle.order if slot != NOBODY]
    require(len(set(order)) == len(order), "a ship is twice in the order")
    for slot in all_slots(battle):
        _check_ship(battle, slot)
    if battle.ending != NOBODY:
        return
    waiting = waiting_tasks(battle)
    onward = sum(task.step in (Step.ROUND, Step.NEXT) for task in waiting)
    require(onward == 1, NO_SEQUEL)
    beaten = 0 in (count_in_play(battle, Side.RED), count_in_play(battle, Side.BLUE))
    require(not beaten or battle.last_loss != NOBODY, "each side needs a ship in play")
    for task in waiting:
        _check_task(battle, task)


def _check_task(battle: Battle, task: Task) -> None:
    if task.step == Step.NEXT:
        require(0 <= task.amount <= SLOTS * SEATS, "no ship has that place in the order of play")
    if task.step in (Step.NEXT, Step.ROUND) or task.step == task.decision == NOBODY:
        return
    require(task.ship != NOBODY, "say which ship is to decide or act")
    ship, attack = battle.ships[task.ship], battle.attack
    seated = task.decision in (Decision.DECLARE, Decision.ACT, Decision.PAY)
    seats = seat_count(ship) if seated else 1
    require(0 <= task.detail < seats, "the ship that is to act has no such crew member")
    amounts = {Step.DODGE: len(Dodge), Step.SHIELDS: len(Cover)}.get(task.step, len(Skill))  # type: ignore[call-overload]
    require(0 <= task.amount < amounts, "that `amount` is no dodge, skill or choice of arcs")
    if task.decision in (Decision.LENGTH, Decision.FINAL_TURN):
        least, most = shortest_move(ship, ship.speed), full_move(ship, ship.speed)
        least = most if task.decision == Decision.LENGTH else least
        planned = must_move(ship) and least <= battle.move.length <= most
        require(planned, "the planned move must be one that the ship can make")
    shooting = task.step == Step.SHOOT or task.decision in (
        Decision.GUNS,
        Decision.COMBINE,
        Decision.SHIELDS,
        Decision.SHARE,
    )
    if shooting or task.decision == Decision.DODGE:
        require(
            NOBODY not in (attack.ship, attack.target, task.other),
            "say who is attacking whom, with `ask`",
        )
        weapons = battle.ships[attack.ship].design.weapon_count
        require(
            (0 if shooting else -1) <= attack.weapon < weapons,
            "say which weapon is fired, with `ask`",
        )
    if task.step == Step.SHOOT:
        left = ship.batteries[attack.weapon].ammunition
        require(left == UNLIMITED or attack.guns <= left, "the attack needs more ammunition")
    if task.decision == Decision.SHARE:
        require(
            sum(ship.this_round.cover) < shield_pips(ship), "no pip of shields is left to place"
        )
    if task.decision == Decision.STRUGGLE:
        require(ship.held_by != NOBODY, "only a ship in a tractor beam can resist one")


def _check_ship(battle: Battle, slot: int) -> None:
    ship, name = battle.ships[slot], ship_id(battle, slot)
    on_field = 2 * abs(ship.x) <= battle.width and 2 * abs(ship.y) <= battle.height
    require(on_field, f"{name} is off the field")
    wrecked = ship.condition == Condition.DESTROYED or ship.moves_lost == FATAL_MOVES
    require(not (wrecked and ship.in_play), f"{name} is destroyed, so it needs in_play = false")
    require(ship.speed <= best_speed(ship), f"{name} is faster than its damage allows")
    still = ship.spinning or ship.held_by != NOBODY or not ship.in_play
    require(not still or ship.speed == Speed.STOPPED, f"{name} cannot be under way")
    require(ship.gates_passed <= gate_count(battle), f"{name} has passed more gates than there are")
    require(ship.design.skills[Skill.PERCEPTION].dice, f"{name} needs a die of Perception")
    counts = ship.rounds_all_out <= ship.rounds_fast <= battle.round
    require(
        counts and ship.plotting <= battle.round + 1, f"{name} counts more rounds than have passed"
    )
    for taken, unused in zip(ship.this_round.actions, ship.this_round.unused, strict=True):
        require(unused <= taken, f"{name} has more actions unused than declared")
    _check_batteries(ship, name)
    if ship.held_by != NOBODY:
        holder = battle.ships[ship.held_by]
        beam = holder.design.weapons[ship.held_with].kind == Kind.TRACTOR
        enemy = holder.in_play and holder.side != ship.side
        require(beam and enemy and ship.in_play, f"{name} must be held by an enemy's tractor beam")


def _check_batteries(ship: Ship, name: str) -> None:
    for battery, weapon in zip(ship.batteries, ship.design.weapons, strict=True):
        working, fitted = battery.guns[:], weapon.guns[:]
        require(all(map(le, working, fitted)), f"{name} has guns beyond its design")
        require(sum(fitted) <= MAX_GUNS, f"{name} has a weapon of more than {MAX_GUNS} guns")
        require(not any(fitted[weapon.mounts :]), f"{name} has guns past a weapon's `mounts`")
        least = UNLIMITED if weapon.ammunition == UNLIMITED else 0
        loaded = least <= battery.ammunition <= weapon.ammunition
        require(loaded, f"{name} has ammunition that its design does not allow")
