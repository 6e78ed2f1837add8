"""Damage: dividing it among abilities, officers' wounds, and losing a ship."""

from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.dice import roll
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.trek.actions import Order
from starfray.trek.rules.defenses import shields
from starfray.trek.rules.movement import release
from starfray.trek.state import ABILITIES, Battle
from starfray.trek.vocabulary import Ability, Act, Decision, Ending, Event, Roll, Station


@rule
def total(ratings: list[int]) -> int:
    points = 0
    for ability in range(ABILITIES):
        points += ratings[ability]
    return points


@rule
def suffer(battle: Battle, slot: int, damage: int, aim: int = NOBODY) -> None:
    """An aimed hit falls on its ability first. The ship's own side divides the rest."""
    ship = battle.ships[slot]
    remaining = total(ship.ratings)
    if damage > remaining:
        emit(battle, Event.DESTROYED, slot)
        take_out(battle, slot, _cause(battle, Ending.DESTROYED))
    elif damage == remaining:
        for ability in range(ABILITIES):
            _reduce(battle, slot, ability, damage)
        _count_the_cost(battle, slot)
        emit(battle, Event.DISABLED, slot)
        take_out(battle, slot, _cause(battle, Ending.DISABLED))
    else:
        _divide(battle, slot, damage - (0 if aim == NOBODY else _reduce(battle, slot, aim, damage)))


@rule
def _cause(battle: Battle, by_gunfire: int) -> int:
    if battle.attempt.act == Act.RAM:
        return Ending.RAMMED
    return Ending.SELF_DESTRUCT if battle.attempt.act == Act.SELF_DESTRUCT else by_gunfire


@rule
def _reduce(battle: Battle, slot: int, ability: int, most: int) -> int:
    ship = battle.ships[slot]
    ship.was_shielded |= shields(ship) > 0
    points = min(most, ship.ratings[ability])
    ship.ratings[ability] -= points
    battle.losses[ability] += points
    return points


@rule
def _divide(battle: Battle, ship: int, damage: int) -> None:
    if damage > 0:
        ask(battle, Decision.DIVIDE, ship, Station.ENGINEERING, NOBODY, damage)
    else:
        _count_the_cost(battle, ship)


@rule
def offer_division(battle: Battle, ship: int, damage: int) -> None:
    ratings = battle.ships[ship].ratings
    remaining = total(ratings)
    for ability in range(ABILITIES):
        most = min(damage, ratings[ability])
        if most > 1:
            offer(battle, Order.LOSE_MOST + ability)
        # With one ability left there is one division, and so nothing to ask.
        if most == 1 or (most > 1 and ratings[ability] < remaining):
            offer(battle, Order.LOSE_ONE + ability)


@rule
def take_damage_on(battle: Battle, ship: int, ability: int, most: int) -> None:
    _divide(battle, ship, battle.task.amount - _reduce(battle, ship, ability, most))


@rule
def _count_the_cost(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    crew_hit = battle.losses[Ability.CREW] > 0
    for ability in range(ABILITIES):
        points = battle.losses[ability]
        if points:
            emit(battle, Event.LOSES, slot, NOBODY, points, ability, ship.ratings[ability])
            battle.losses[ability] = 0
    if crew_hit:
        _wound_officers(battle, slot)
    if ship.ratings[Ability.HULL] == 0:
        release(battle, slot)


@rule
def _wound_officers(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    for officer in range(ship.design.officer_count):
        if ship.hit_points[officer] > 0:
            armor = ship.design.officers[officer].armor
            wounds = max(roll(battle, Roll.WOUND, slot, 1) - armor, 0)
            left = max(ship.hit_points[officer] - wounds, 0)
            ship.hit_points[officer] = left
            if left == 0:
                emit(battle, Event.DOWN, slot, NOBODY, officer + 1)
            elif wounds:
                emit(battle, Event.WOUNDED, slot, NOBODY, officer + 1, wounds, left)


@rule
def take_out(battle: Battle, slot: int, cause: int) -> None:
    """Put a ship out of the fight."""
    ship = battle.ships[slot]
    release(battle, slot)
    if ship.towed_by != NOBODY:
        release(battle, ship.towed_by)
    ship.in_play = False
    battle.last_loss = cause
