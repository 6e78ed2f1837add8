"""Movement, a square at a time. A move is made of legs, and most moves need only one."""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.orders import count_legal, offer
from starfray.core.outcomes import blame
from starfray.core.sides import all_slots, number_in_side, opposing
from starfray.d20.actions import Order
from starfray.d20.rules.cloaks import audience_of, is_hidden, known_middle, known_square, slip_away
from starfray.d20.rules.crew import has_gunners, is_piloted, nearest_enemy, speed
from starfray.d20.rules.damage import drop_broken_holds
from starfray.d20.rules.endings import fights_on
from starfray.d20.rules.grid import (
    DIRECTIONS,
    DX,
    DY,
    distance_from,
    forward,
    gap,
    gaps,
    middle,
    on_board,
    sign,
    squares,
)
from starfray.d20.rules.hazards import is_dangerous, meet_hazards, pull_hazard, trip_mines
from starfray.d20.rules.holds import pull_in
from starfray.d20.rules.opportunity import provoke
from starfray.d20.rules.weapons import shortest_increment
from starfray.d20.state import MAX_WING, Battle, Ship
from starfray.d20.vocabulary import Decision, Event, Leg, Manner, Station, Step
from starfray.d20.vocabulary.equipment import Type
from starfray.jit.machine import reset

SURGE_SPEED, WITHDRAW_SPEED = 4, 2  # times tactical speed
SWERVES = ((1, 1), (1, -1), (0, 1), (0, -1))  # onward and to the right, in order of preference


@rule
def has_room(battle: Battle, slot: int, x: int, y: int, as_known: bool) -> bool:
    """Whether a ship may end a move here. Only ultralights share a square, up to four of them."""
    ship = battle.ships[slot]
    sharing = ship.members
    for index in all_slots(battle):
        other = battle.ships[index]
        if index == slot or not other.in_play or index == ship.holding:
            continue
        if as_known and other.side != ship.side and is_hidden(battle, index):
            continue
        if distance_from(x, y, ship.space, other) == 0:
            sharing += other.members
            if sharing > MAX_WING or max(ship.design.type, other.design.type) != Type.ULTRALIGHT:
                return False
    return True


@rule
def _gaps(battle: Battle, ship: Ship, other: int) -> tuple[int, int]:
    """Across and down, to where the ship takes an enemy to be."""
    (x, y), space = known_square(battle, other), battle.ships[other].space
    return gap(ship.x, ship.space, x, space), gap(ship.y, ship.space, y, space)


@rule
def can_ram(ship: Ship) -> bool:
    return is_piloted(ship) and has_gunners(ship)


@rule
def approaches(battle: Battle, slot: int, other: int, reach: int, diagonals: int) -> int:
    """The actions, as bits, that would take the ship toward an enemy with `reach` squares to go."""
    ship = battle.ships[slot]
    across, down = _gaps(battle, ship, other)
    apart, open_to_it = squares(across, down), 0
    if apart > 1:
        open_to_it |= 1 << Order.CLOSE
        if apart >= shortest_increment(ship):
            open_to_it |= 1 << Order.ENGAGE
    untried = not ship.rammed[number_in_side(battle, other)] and ship.holding != other
    in_reach = squares(across, down, diagonals) <= reach and not is_hidden(battle, other)
    if in_reach and untried and can_ram(ship):
        open_to_it |= 1 << Order.RAM
    return open_to_it


@rule
def _away(battle: Battle, ship: Ship, other: int) -> tuple[int, int]:
    """Which way opens the range, in each axis in which the board has room."""
    (x, y), (other_x, other_y) = middle(ship), known_middle(battle, other)
    dx, dy = sign(x - other_x), sign(y - other_y)
    if dx == 0 and dy == 0:
        dx = -forward(ship)
    return (
        dx if on_board(battle, ship.x + dx, ship.y, ship.space) else 0,
        dy if on_board(battle, ship.x, ship.y + dy, ship.space) else 0,
    )


@rule
def can_open(battle: Battle, slot: int) -> bool:
    other = nearest_enemy(battle, slot)
    return other != NOBODY and _away(battle, battle.ships[slot], other) != (0, 0)


@rule
def can_shift(battle: Battle, slot: int, direction: int) -> bool:
    ship = battle.ships[slot]
    x, y = ship.x + DX[direction] * forward(ship), ship.y + DY[direction] * forward(ship)
    return on_board(battle, x, y, ship.space) and has_room(battle, slot, x, y, True)


@rule
def begin_move(battle: Battle, slot: int, manner: int) -> None:
    ship, flight = battle.ships[slot], battle.flight
    flight.ship, flight.manner, flight.clear_x, flight.clear_y = slot, manner, ship.x, ship.y
    if manner == Manner.SHIFT:
        flight.squares_left, ship.turn.shifted = 1, True
        return
    times = SURGE_SPEED if manner == Manner.SURGE else 1
    flight.squares_left = speed(battle, slot) * (
        WITHDRAW_SPEED if manner == Manner.WITHDRAW else times
    )
    ship.turn.moved = True
    ship.stance.surging |= manner == Manner.SURGE


@rule
def _can_go(battle: Battle, ship: Ship, dx: int, dy: int, count: int = 1) -> bool:
    flight = battle.flight
    affordable = squares(count * dx, count * dy, flight.diagonals) <= flight.squares_left
    return affordable and on_board(battle, ship.x + count * dx, ship.y + count * dy, ship.space)


@rule
def offer_legs(battle: Battle, slot: int) -> None:
    """The legs that need no enemy. A surge keeps the direction of its first."""
    ship, flight = battle.ships[slot], battle.flight
    if flight.travelled > 0 or flight.target != NOBODY or flight.hazard != NOBODY:
        offer(battle, Order.PASS)
    for direction in range(DIRECTIONS):
        dx, dy = DX[direction] * forward(ship), DY[direction] * forward(ship)
        if flight.manner == Manner.SHIFT:
            if can_shift(battle, slot, direction):
                offer(battle, Order.STEP + direction)
            continue
        turning = flight.travelled > 0 and (dx != flight.dx or dy != flight.dy)
        if not (turning and flight.manner == Manner.SURGE) and _can_go(battle, ship, dx, dy):
            offer(battle, Order.STEP + direction)
            if _can_go(battle, ship, dx, dy, 2):
                offer(battle, Order.RUN + direction)
    if count_legal(battle) == 0:
        offer(battle, Order.PASS)


@rule
def set_heading(battle: Battle, leg: int, direction: int) -> None:
    flight = battle.flight
    ahead = forward(battle.ships[flight.ship])
    flight.leg, flight.dx, flight.dy = leg, DX[direction] * ahead, DY[direction] * ahead
    fly(battle)


@rule
def set_course(battle: Battle, order: int, other: int) -> None:
    """Fly a leg that is steered by another ship: CLOSE, ENGAGE, RAM or OPEN."""
    flight = battle.flight
    flight.target, flight.hazard = other, NOBODY
    flight.leg = Leg.RAM if order == Order.RAM else Leg.OPEN if order == Order.OPEN else Leg.CLOSE
    if order == Order.ENGAGE:
        flight.stop_at = shortest_increment(battle.ships[flight.ship]) - 1
    else:
        flight.stop_at = 0 if order == Order.RAM else 1
    fly(battle)


@rule
def _swerve(battle: Battle, ship: Ship, dx: int, dy: int) -> tuple[int, int]:
    """Turn by up to 90 degrees to keep clear of hazards and mines, or else stop short of them."""
    if not is_dangerous(battle, ship, ship.x + dx, ship.y + dy):
        return dx, dy
    flight = battle.flight
    for onward, aside in SWERVES:
        across, down = sign(onward * dx - aside * dy), sign(onward * dy + aside * dx)
        doubling_back = across == -flight.dx and down == -flight.dy
        clear = not is_dangerous(battle, ship, ship.x + across, ship.y + down)
        if clear and not doubling_back and _can_go(battle, ship, across, down):
            return across, down
    return (dx, dy) if is_dangerous(battle, ship, ship.x, ship.y) else (0, 0)


@rule
def _next_square(battle: Battle, ship: Ship) -> tuple[int, int]:
    """The leg's next step, which is (0, 0) when it is over."""
    flight = battle.flight
    if flight.leg == NOBODY or flight.squares_left == 0:
        return 0, 0
    if flight.leg in (Leg.STEP, Leg.RUN):
        going = 1 if _can_go(battle, ship, flight.dx, flight.dy) else 0
        return going * flight.dx, going * flight.dy
    if flight.hazard == NOBODY:
        across, down = _gaps(battle, ship, flight.target)
    else:
        across, down = gaps(ship, battle.hazards[flight.hazard])
    if flight.leg == Leg.OPEN:
        dx, dy = _away(battle, ship, flight.target)
    elif squares(across, down) <= flight.stop_at:
        return 0, 0
    else:
        near = min(flight.stop_at, 1)
        dx, dy = sign(across) * (abs(across) > near), sign(down) * (abs(down) > near)
    if dx != 0 and dy != 0 and not _can_go(battle, ship, dx, dy):
        dx, dy = (dx, 0) if abs(across) >= abs(down) else (0, dy)
    if flight.leg == Leg.RAM or (dx == 0 and dy == 0):
        return dx, dy
    return _swerve(battle, ship, dx, dy)


@rule
def _relocate(battle: Battle, slot: int, x: int, y: int) -> None:
    """A ship answers for any mine that its move sets off, and for where it tows another."""
    ship = battle.ships[slot]
    blame(battle, slot)
    slip_away(battle, slot)
    ship.x, ship.y = x, y
    if ship.holding != NOBODY:
        pull_in(battle, ship.holding, ship)
    elif ship.held_hazard != NOBODY:
        pull_hazard(battle, ship.held_hazard, ship)
    elif ship.holders > 0:
        drop_broken_holds(battle)


@rule
def _step(battle: Battle, slot: int, dx: int, dy: int) -> None:
    ship, flight = battle.ships[slot], battle.flight
    flight.squares_left -= squares(dx, dy, flight.diagonals)
    flight.diagonals += dx != 0 and dy != 0
    flight.travelled += 1
    flight.dx, flight.dy = dx, dy
    if flight.leg == Leg.STEP:
        flight.leg = NOBODY
    _relocate(battle, slot, ship.x + dx, ship.y + dy)
    if has_room(battle, slot, ship.x, ship.y, False):
        flight.clear_x, flight.clear_y = ship.x, ship.y
    meet_hazards(battle, slot, ship.x - dx, ship.y - dy)
    trip_mines(battle)


@rule
def fly(battle: Battle) -> None:
    """Fly the leg until it ends, or until an enemy has an opportunity to decide on."""
    flight = battle.flight
    slot, ship = flight.ship, battle.ships[flight.ship]
    while speed(battle, slot) > 0:
        dx, dy = _next_square(battle, ship)
        if dx == 0 and dy == 0:
            _end_leg(battle, slot)
            return
        slips_away = flight.manner == Manner.WITHDRAW and flight.travelled == 0
        if flight.manner != Manner.SHIFT and not slips_away and provoke(battle, slot):
            then(battle, Step.FLY)
            return
        mines = battle.mine_count
        _step(battle, slot, dx, dy)
        harmful = battle.mine_count < mines or battle.hazard_count > 0
        if harmful and not fights_on(battle, opposing(ship.side)):
            break
    end_move(battle)


@rule
def _end_leg(battle: Battle, slot: int) -> None:
    flight = battle.flight
    if flight.leg == Leg.RAM:
        provoke(battle, slot)
        then(battle, Step.RAM if flight.hazard == NOBODY else Step.RAM_HAZARD, slot, flight.target)
    elif flight.leg in (Leg.CLOSE, Leg.OPEN) or flight.squares_left == 0:
        end_move(battle)
    else:
        ask(battle, Decision.COURSE, slot, Station.PILOT)


@rule
def end_move(battle: Battle) -> None:
    """A ship that has stopped where there is no room for it goes back to where there last was."""
    flight = battle.flight
    slot, ship = flight.ship, battle.ships[flight.ship]
    if ship.in_play and flight.travelled > 0:
        if ship.holders == 0 and (ship.x != flight.clear_x or ship.y != flight.clear_y):
            _relocate(battle, slot, flight.clear_x, flight.clear_y)
            trip_mines(battle)
        audience = audience_of(battle, slot)
        emit(battle, Event.MOVES, slot, NOBODY, flight.manner, ship.x, ship.y, audience)
    reset(flight)


@rule
def fly_on(battle: Battle, slot: int) -> None:
    """After a ram that missed."""
    battle.flight.leg = NOBODY
    _end_leg(battle, slot)
