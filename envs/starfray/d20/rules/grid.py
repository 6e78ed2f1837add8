"""Geometry on the grid of 500-foot squares."""

from typing import Protocol

from starfray.core.compiler import rule
from starfray.core.names import Side
from starfray.d20.state import Battle, Ship
from starfray.d20.vocabulary.equipment import column

DIRECTIONS = 8
DX = column((1, 1, 0, -1, -1, -1, 0, 1))  # of red's directions; blue's are turned half round
DY = column((0, 1, 1, 1, 0, -1, -1, -1))


class Body(Protocol):
    """A ship, a hazard or a mine."""

    x: int
    y: int
    space: int


@rule
def forward(ship: Ship) -> int:
    return 1 if ship.side == Side.RED else -1


@rule
def sign(value: int) -> int:
    return 1 if value > 0 else -1 if value < 0 else 0


@rule
def gap(start: int, space: int, other_start: int, other_space: int) -> int:
    """Along one axis, the signed steps from the nearest of these squares to the other's."""
    return max(other_start - (start + space - 1), 0) - max(
        start - (other_start + other_space - 1), 0
    )


@rule
def gaps(one: Body, other: Body) -> tuple[int, int]:
    """Across and down."""
    return gap(one.x, one.space, other.x, other.space), gap(one.y, one.space, other.y, other.space)


@rule
def squares(across: int, down: int, diagonals: int = 0) -> int:
    """The length of the shortest path, on which every second diagonal counts double."""
    long, short = max(abs(across), abs(down)), min(abs(across), abs(down))
    return long + (short + diagonals % 2) // 2


@rule
def distance_from(x: int, y: int, space: int, body: Body) -> int:
    return squares(gap(x, space, body.x, body.space), gap(y, space, body.y, body.space))


@rule
def distance(one: Body, other: Body) -> int:
    """Between their nearest squares: 0 if they overlap, and 1 if they are adjacent."""
    return distance_from(one.x, one.y, one.space, other)


@rule
def middle(body: Body) -> tuple[int, int]:
    """In half squares, so that it is a whole number."""
    return 2 * body.x + body.space, 2 * body.y + body.space


@rule
def crosses(start: tuple[int, int], end: tuple[int, int], x: int, y: int, space: int) -> bool:
    """Whether a line, given in half squares, passes through the inside of a block of squares."""
    (x0, y0), (x1, y1) = start, end
    if max(x0, x1) <= 2 * x or min(x0, x1) >= 2 * (x + space):
        return False
    if max(y0, y1) <= 2 * y or min(y0, y1) >= 2 * (y + space):
        return False
    aside = (x1 - x0) * (2 * y + space - y0) - (y1 - y0) * (2 * x + space - x0)
    return abs(aside) < space * (abs(x1 - x0) + abs(y1 - y0))


@rule
def on_board(battle: Battle, x: int, y: int, space: int) -> bool:
    return 0 <= x <= battle.width - space and 0 <= y <= battle.height - space


@rule
def _nearest_along(ship_start: int, space: int, toward: int, ahead: int) -> int:
    square = (toward - (ahead > 0)) // 2  # each side rounds toward its own edge
    return min(max(square, ship_start), ship_start + space - 1)


@rule
def nearest_square(ship: Ship, toward: tuple[int, int]) -> tuple[int, int]:
    """The square of the ship's space that is nearest a point given in half squares."""
    return (
        _nearest_along(ship.x, ship.space, toward[0], forward(ship)),
        _nearest_along(ship.y, ship.space, toward[1], forward(ship)),
    )


@rule
def _inside(start: int, space: int, host_start: int, host_space: int) -> int:
    flush = host_start + host_space - space
    return min(max(start, min(host_start, flush)), max(host_start, flush))


@rule
def draw_into(body: Body, host: Body) -> None:
    """Move a body the least way that leaves one of the two spaces within the other."""
    body.x = _inside(body.x, body.space, host.x, host.space)
    body.y = _inside(body.y, body.space, host.y, host.space)
