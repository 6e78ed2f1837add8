"""What a ship's weapons can do: their shots, reach, dice and attack bonuses."""

from typing import Any

from starfray.core.compiler import rule
from starfray.core.dice import roll
from starfray.core.sides import side_slots
from starfray.d20.actions import FIRST_MOUNT, ORDER_OF, Order
from starfray.d20.rules.cloaks import is_hidden
from starfray.d20.rules.crew import FAR, can_act, handicap, has_gunners
from starfray.d20.rules.defense import aid_bonus
from starfray.d20.rules.grid import crosses, distance, middle
from starfray.d20.state import MAX_BOARD, Battle, Mount, Ship
from starfray.d20.vocabulary import Aid, Condition
from starfray.d20.vocabulary.equipment import (
    LINKED_HALVES,
    MAX_MOUNTS,
    SIZE_MODIFIER,
    Arrangement,
    Damage,
    Quality,
    Shot,
    System,
)

BEAM_INCREMENTS = 10
LATER_SHOT = -5
FIGHTING_DEFENSIVELY = -4
FIELD = -4
CROWDED = -4
CROSSFIRE, CROSSFIRE_RANGE = 2, 2


@rule
def weapon_number(ship: Ship, index: int) -> int:
    """One number for an event, which tells both the kind of weapon and its place on the ship."""
    return ship.design.mounts[index].weapon * MAX_MOUNTS + index


@rule
def loaded_guns(ship: Ship, index: int) -> int:
    """How many of a weapon's guns one shot can use."""
    mount, fitted = ship.mounts[index], ship.design.mounts[index]
    guns = min(mount.working, 1) if fitted.arrangement == Arrangement.UNLINKED else mount.working
    return min(guns, mount.missiles) if fitted.shot == Shot.MISSILE else guns


@rule
def _may_fire_again(ship: Ship, index: int) -> bool:
    """An ace's second shot. With a single-shot gun it takes the place of every other weapon."""
    mount, turn = ship.design.mounts[index], ship.turn
    second_shots = (1 if ship.design.crew_quality == Quality.ACE else 0) + ship.design.extra_shots
    if second_shots <= 0 or turn.fired[index] != ship.mounts[index].working:
        return False
    return mount.semiautomatic or (turn.shots == 1 and mount.shot != Shot.MISSILE)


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
        unlinked = mount.arrangement == Arrangement.UNLINKED
        unused = turn.fired[index] < (ship.mounts[index].working if unlinked else 1)
        if unused or _may_fire_again(ship, index):
            ready |= 1 << Order.FIRE + index
        if unused and mount.automatic:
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
        mount = ship.design.mounts[index]
        carries = mount.shot != Shot.BEAM or apart <= BEAM_INCREMENTS * mount.increment
        if carries and loaded_guns(ship, index) > 0:
            reaching |= FIRST_MOUNT << index
    return reaching


@rule
def shortest_increment(ship: Ship) -> int:
    shortest = MAX_BOARD
    for index in range(ship.design.mount_count):
        increment = ship.design.mounts[index].increment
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
    if guns == mount.count or mount.arrangement in (Arrangement.BATTERY, Arrangement.UNLINKED):
        return mount.dice
    return max(mount.dice * LINKED_HALVES[guns] // LINKED_HALVES[mount.count], 1)


@rule
def lowest_threat(ship: Ship, index: int, guns: int) -> int:
    mount = ship.design.mounts[index]
    lowest = mount.threat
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
def range_penalty(mount: Mount, apart: int) -> int:
    return -2 * (apart // mount.increment) if 0 < mount.increment <= apart else 0


@rule
def weapon_bonus(ship: Ship, index: int, guns: int, apart: int) -> int:
    """What the weapon, its range and its place in the attack action add to `gunnery`."""
    mount, turn = ship.design.mounts[index], ship.turn
    bonus = mount.extra_attack + range_penalty(mount, apart)
    if mount.arrangement == Arrangement.BATTERY:
        bonus += guns - 1
    if turn.firing and turn.shots > 0:
        again = turn.fired[index] >= ship.mounts[index].working
        bonus += LATER_SHOT * (2 if again and index != turn.first_mount else 1)
    return bonus + turn.wing_bonus


@rule
def field_penalty(mount: Mount, systems: Any) -> int:
    """For the fields among a ship's or a mine's systems."""
    penalty = 0
    material = mount.shot == Shot.MISSILE or mount.damage != Damage.ENERGY
    if systems[System.MAGNETIC_FIELD] and material:
        penalty += FIELD
    if systems[System.PARTICLE_FIELD] and mount.damage != Damage.BALLISTIC:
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
