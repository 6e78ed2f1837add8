"""What a ship's weapons can do: their shots, reach, dice and attack bonuses."""

from typing import Any

from starfray.core.compiler import rule
from starfray.core.dice import roll
from starfray.core.sides import side_slots
from starfray.d20.actions import FIRST_MOUNT, ORDER_OF, Order
from starfray.d20.cloaks import is_hidden
from starfray.d20.crew import FAR, can_act, handicap, has_gunners
from starfray.d20.defense import aid_bonus
from starfray.d20.equipment import (
    DAMAGE,
    DICE,
    INCREMENT,
    SHOT,
    SIZE_MODIFIER,
    Arrangement,
    Damage,
    Quality,
    Shot,
    System,
    column,
)
from starfray.d20.grid import crosses, distance, middle
from starfray.d20.state import MAX_BOARD, Battle, Ship
from starfray.d20.vocabulary import Aid, Condition

BEAM_INCREMENTS = 10
LATER_SHOT = -5
FIGHTING_DEFENSIVELY = -4
FIELD = -4
CROWDED = -4
CROSSFIRE, CROSSFIRE_RANGE = 2, 2
LINKED_HALVES = column((0, 2, 3, 3, 4, 4, 4, 4, 5))  # of the base dice, by the number of guns


@rule
def loaded_guns(ship: Ship, index: int) -> int:
    mount = ship.mounts[index]
    if SHOT[ship.design.mounts[index].weapon] == Shot.MISSILE:
        return min(mount.working, mount.missiles)
    return mount.working


@rule
def _may_fire_again(ship: Ship, index: int) -> bool:
    """An ace's second shot. With a single-shot gun it takes the place of every other weapon."""
    mount, turn = ship.design.mounts[index], ship.turn
    if ship.design.crew_quality != Quality.ACE or turn.fired[index] != ship.mounts[index].working:
        return False
    return mount.semiautomatic or (turn.shots == 1 and SHOT[mount.weapon] != Shot.MISSILE)


@rule
def shots_ready(ship: Ship) -> int:
    """The firing actions that the ship's weapons allow in this attack action, as bits."""
    turn, ready = ship.turn, 0
    first = turn.first_mount
    fired_twice = turn.fired[first] > ship.mounts[first].working
    if not has_gunners(ship) or (fired_twice and not ship.design.mounts[first].semiautomatic):
        return 0
    for index in range(ship.design.mount_count):
        mount, guns = ship.design.mounts[index], loaded_guns(ship, index)
        if guns == 0:
            continue
        if turn.fired[index] == 0 or _may_fire_again(ship, index):
            ready |= 1 << Order.FIRE + index
        if turn.fired[index] == 0 and mount.automatic:
            ready |= 1 << Order.AUTOFIRE + index
        if mount.arrangement == Arrangement.VARIABLE_LINK:
            unfired = min(ship.mounts[index].working - turn.fired[index], guns)
            if unfired >= (1 if turn.fired[index] else 2):
                ready |= 1 << Order.FIRE_ONE + index
            if unfired >= 2 and mount.count >= 4:
                ready |= 1 << Order.FIRE_PAIR + index
    return ready


@rule
def shots_reaching(ship: Ship, apart: int) -> int:
    """The firing actions, as bits, of the loaded weapons that carry this far."""
    reaching = 0
    for index in range(ship.design.mount_count):
        weapon = ship.design.mounts[index].weapon
        carries = SHOT[weapon] != Shot.BEAM or apart <= BEAM_INCREMENTS * INCREMENT[weapon]
        if carries and loaded_guns(ship, index) > 0:
            reaching |= FIRST_MOUNT << index
    return reaching


@rule
def shortest_increment(ship: Ship) -> int:
    shortest = MAX_BOARD
    for index in range(ship.design.mount_count):
        increment = INCREMENT[ship.design.mounts[index].weapon]
        if increment > 0 and ship.mounts[index].working > 0:
            shortest = min(shortest, increment)
    return shortest


@rule
def guns_for(ship: Ship, action: int) -> int:
    order = ORDER_OF[action]
    if order == Order.FIRE_ONE:
        return 1
    return 2 if order == Order.FIRE_PAIR else loaded_guns(ship, action - order)


@rule
def damage_dice(ship: Ship, index: int, guns: int) -> int:
    mount = ship.design.mounts[index]
    if mount.arrangement == Arrangement.BATTERY:
        return DICE[mount.weapon]
    return DICE[mount.weapon] * LINKED_HALVES[guns] // 2


@rule
def lowest_threat(ship: Ship, index: int, guns: int) -> int:
    mount = ship.design.mounts[index]
    lowest = 19 if SHOT[mount.weapon] == Shot.MISSILE else 20
    if mount.arrangement == Arrangement.BATTERY and guns > 1:
        lowest -= 1
    return lowest - 1 if ship.design.achilles and ship.working[System.TARGETING] else lowest


@rule
def targeting(ship: Ship) -> int:
    return ship.design.targeting_bonus if ship.working[System.TARGETING] else 0


@rule
def gunnery(ship: Ship) -> int:
    """The ship's attack bonus with any weapon, against any target."""
    design = ship.design
    bonus = design.gunner_bonus + SIZE_MODIFIER[design.size] + targeting(ship)
    if ship.conditions[Condition.ENTANGLED]:
        bonus -= 2
    return bonus + handicap(ship) + (FIGHTING_DEFENSIVELY if ship.stance.defensive else 0)


@rule
def range_penalty(weapon: int, apart: int) -> int:
    return -2 * (apart // INCREMENT[weapon]) if 0 < INCREMENT[weapon] <= apart else 0


@rule
def weapon_bonus(ship: Ship, index: int, guns: int, apart: int) -> int:
    """What the weapon, its range and its place in the attack action add to `gunnery`."""
    mount, turn = ship.design.mounts[index], ship.turn
    bonus = range_penalty(mount.weapon, apart)
    if mount.arrangement == Arrangement.BATTERY:
        bonus += guns - 1
    if turn.firing and turn.shots > 0:
        again = turn.fired[index] >= ship.mounts[index].working
        bonus += LATER_SHOT * (2 if again and index != turn.first_mount else 1)
    return bonus + turn.wing_bonus


@rule
def field_penalty(weapon: int, systems: Any) -> int:
    """For the fields among a ship's or a mine's systems."""
    penalty = 0
    material = SHOT[weapon] == Shot.MISSILE or DAMAGE[weapon] != Damage.ENERGY
    if systems[System.MAGNETIC_FIELD] and material:
        penalty += FIELD
    if systems[System.PARTICLE_FIELD] and DAMAGE[weapon] != Damage.BALLISTIC:
        penalty += FIELD
    return penalty


@rule
def edge(battle: Battle, slot: int, other: int) -> int:
    """What the attacker's allies, and the target's decoy, add to an attack on it."""
    ship, target = battle.ships[slot], battle.ships[other]
    crowded = crossfire = 0
    for index in side_slots(battle, ship.side):
        ally = battle.ships[index]
        if index == slot or not ally.in_play or is_hidden(battle, index):
            continue
        apart = distance(ally, target)
        if apart <= 1:
            crowded = CROWDED
        near = max(apart, distance(ship, target)) <= CROSSFIRE_RANGE and can_act(ally)
        if near and crosses(middle(ship), middle(ally), target.x, target.y, target.space):
            crossfire = CROSSFIRE
    decoyed = targeting(ship) if target.decoy else 0
    return crowded + crossfire + aid_bonus(battle, slot, other, Aid.ATTACK) - decoyed


@rule
def attack_roll(battle: Battle, purpose: int, slot: int, bonus: int, defense: int) -> int:
    """The natural roll of a hit, or 0 for a miss."""
    natural = roll(battle, purpose, slot, 1, 20, bonus) - bonus
    return natural if natural == 20 or (natural > 1 and natural + bonus >= defense) else 0


@rule
def chance_to_hit(bonus: int, defense: int) -> float:
    return min(max(21 + bonus - defense, 1), 19) * 0.05


@rule
def best_weapon_bonus(ship: Ship, apart: int) -> int:
    """For aiding another, which fires nothing: the bonus of the weapon that reaches best."""
    most, reaching = -FAR, shots_reaching(ship, apart)
    for index in range(ship.design.mount_count):
        if reaching >> Order.FIRE + index & 1:
            most = max(most, weapon_bonus(ship, index, loaded_guns(ship, index), apart))
    return most
