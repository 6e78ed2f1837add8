"""The odds that a captain reasons from."""

from starfray.core.compiler import rule
from starfray.core.orders import is_legal
from starfray.core.sides import enemy_slots, number_in_side, opposing
from starfray.d20.actions import Order
from starfray.d20.rules.cloaks import known_range
from starfray.d20.rules.crew import in_fight, skill
from starfray.d20.rules.damage import hardness
from starfray.d20.rules.defense import defense
from starfray.d20.rules.hazards import mine_dice
from starfray.d20.rules.opportunity import point_defense_bonus, point_defense_dice
from starfray.d20.rules.ramming import RAM_DC, collision_dice
from starfray.d20.rules.weapons import (
    chance_to_hit,
    damage_dice,
    field_penalty,
    gunnery,
    loaded_guns,
    weapon_bonus,
)
from starfray.d20.rules.wings import is_at_stake
from starfray.d20.state import Battle, Ship
from starfray.d20.vocabulary import Decision
from starfray.d20.vocabulary.equipment import Shot, System

RamOdds = tuple[float, int, int, float]


@rule
def shot_bonus(ship: Ship, index: int, guns: int, target: Ship, apart: int) -> int:
    """A shot's bonus beyond `gunnery`, leaving out what other ships add."""
    mount = ship.design.mounts[index]
    return weapon_bonus(ship, index, guns, apart) + field_penalty(mount, target.working)


@rule
def mean_past_hardness(ship: Ship, index: int, guns: int, target: Ship) -> float:
    """The average roll less hardness: at least 1, since high rolls get through."""
    mount = ship.design.mounts[index]
    rolled = damage_dice(ship, index, guns) * (mount.sides + 1) * 0.5
    return max(rolled * mount.multiple + mount.added - hardness(target, mount.damage), 1.0)


@rule
def shot_worth(battle: Battle, slot: int, index: int, other: int, apart: int) -> float:
    ship, target = battle.ships[slot], battle.ships[other]
    guns = loaded_guns(ship, index)
    bonus = gunnery(ship) + shot_bonus(ship, index, guns, target, apart)
    damage = mean_past_hardness(ship, index, guns, target)
    return chance_to_hit(bonus, defense(battle, other)) * damage


@rule
def volley_worth(battle: Battle, slot: int, other: int, apart: int) -> float:
    ship, worth = battle.ships[slot], 0.0
    for index in range(ship.design.mount_count):
        if loaded_guns(ship, index) > 0:
            worth = max(worth, shot_worth(battle, slot, index, other, apart))
    return worth


@rule
def quarry(battle: Battle, slot: int) -> int:
    """The enemy on offer that will be quickest to finish; or the one that is at stake."""
    ship, task = battle.ships[slot], battle.task
    best, most = battle.first_slot[opposing(ship.side)], -1.0
    if len(enemy_slots(battle, slot)) == 1:
        return best
    choosing = task.decision == Decision.TARGET and task.ship == slot
    for other in enemy_slots(battle, slot):
        target = battle.ships[other]
        offered = not choosing or is_legal(battle, Order.TARGET + number_in_side(battle, other))
        if not (offered and in_fight(target)):
            continue
        if is_at_stake(battle, other):
            return other
        apart = known_range(battle, slot, other)
        worth = (1 + volley_worth(battle, slot, other, apart)) / (target.hit_points[0] + 200)
        if worth > most:
            best, most = other, worth
    return best


@rule
def chance_to_ram(ship: Ship, against: int) -> float:
    return min(max(21 + skill(ship) - RAM_DC - against, 0), 20) * 0.05


@rule
def mean_collision(ship: Ship, other: Ship) -> int:
    """What a collision costs `ship`."""
    return max(35 * collision_dice(ship, other) - ship.design.hardness, 0)


@rule
def point_defense_toll(ship: Ship, target: Ship, against: int) -> float:
    """What the ship's point defense can expect to do to a target whose Defense is `against`."""
    if not ship.working[System.POINT_DEFENSE]:
        return 0.0
    damage = max(65 * point_defense_dice(ship) - target.design.ballistic_hardness, 0)
    return chance_to_hit(point_defense_bonus(ship, target), against) * damage


@rule
def ram_odds(ship: Ship, target: Ship, own_defense: int, its_defense: int) -> RamOdds:
    """One try's chance, a collision's harm and cost, and the point defense's toll on each try."""
    return (
        chance_to_ram(ship, its_defense),
        mean_collision(target, ship),
        mean_collision(ship, target),
        point_defense_toll(target, ship, own_defense),
    )


@rule
def ram_margin(ship: Ship, target: Ship, ram: RamOdds) -> float:
    """The share of its hit points that it would keep in ramming the target to a wreck, down to -1.

    A quarter of a collision is held in hand, since to wreck both is to lose.
    """
    chance, harm, cost, toll = ram
    if chance == 0 or harm == 0 or ship.hit_points[0] <= 0:
        return -1.0
    outlay = (target.hit_points[0] // harm + 1) * (cost + toll / chance) + cost // 4
    return max(1 - outlay / ship.hit_points[0], -1.0)


@rule
def mean_blast(layer: Ship, target: Ship) -> int:
    return 48 * mine_dice(layer) - target.design.hardness


@rule
def mean_repair(ship: Ship) -> float:
    return 5.5 * ship.design.repair_dice


@rule
def has_missiles(ship: Ship) -> bool:
    for index in range(ship.design.mount_count):
        if ship.design.mounts[index].shot == Shot.MISSILE and loaded_guns(ship, index):
            return True
    return False
