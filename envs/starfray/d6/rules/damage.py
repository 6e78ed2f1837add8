"""The damage chart, its three tables, and ionization."""

from starfray.core.compiler import rule
from starfray.core.dice import draw
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.sides import fill
from starfray.d6.rules.contacts import tell, tell_of_weapons
from starfray.d6.rules.dice import raised, roll_code, roll_plain, size_advantage
from starfray.d6.rules.endings import take_out
from starfray.d6.rules.systems import best_speed, hull, ionization, is_adrift, is_armed
from starfray.d6.state import FATAL_MOVES, MAX_IONIZED, Battle, Ship
from starfray.d6.vocabulary import Condition, Ending, Event, Feature, Goal, Roll

CHART = (4, 9, 13, 16)  # the least margin for each row after the first
FROZEN_ROUNDS = 3  # the rest of this one, and the next two
CONTROLS_DEAD = 4  # the ion chart's last row


@rule
def chart_row(margin: int) -> int:
    """0 for a margin of 0 to 3, and then the Condition that it brings."""
    row = 0
    for least in CHART:
        row += margin >= least
    return row


@rule
def resist(battle: Battle, slot: int, scale: int, cover: int = 0) -> int:
    """Roll hull, and `cover` pips of shields, against something of this scale."""
    ship = battle.ships[slot]
    dice, pips = hull(ship)
    dice, pips = raised(dice + size_advantage(ship.design.scale, scale), pips, cover)
    return roll_code(battle, Roll.HULL, slot, dice, pips)


@rule
def suffer(battle: Battle, slot: int, margin: int, cause: int) -> None:
    """Apply a damage roll that beat the hull's by `margin`. `cause` is the ending, if it kills."""
    ship = battle.ships[slot]
    if margin < 0:
        tell(battle, Event.UNHARMED, slot)
        return
    result = chart_row(margin)
    if result == 0:
        _lose_shields(battle, slot, 1)
        return
    if ship.condition >= Condition.HEAVY:
        result = max(result, ship.condition + 1)
    ship.condition = result
    tell(battle, Event.DAMAGED, slot, NOBODY, margin, result)
    if result == Condition.DESTROYED:
        destroy(battle, slot, cause)
    elif result == Condition.SEVERE:
        _severe_damage(battle, slot, cause)
    else:
        _lesser_damage(battle, slot, result, cause)
    take_stock(battle, slot)


@rule
def _lesser_damage(battle: Battle, slot: int, severity: int, cause: int) -> None:
    """The light and heavy tables, which differ mostly in taking one of a thing or two."""
    ship, face = battle.ships[slot], roll_plain(battle, Roll.DAMAGE_TABLE, slot, 1)
    heavy = severity == Condition.HEAVY
    amount = 2 if heavy else 1
    if face == 1 and ship.maneuverability_lost < ship.design.maneuverability.dice:
        ship.maneuverability_lost += amount
        tell(battle, Event.MANEUVER_LOST, slot, NOBODY, amount)
    elif face in (1, 6):
        lose_moves(battle, slot, amount, cause)
    elif face in (2, 3):
        _lose_guns(battle, slot, heavy, (face == 3) == heavy)
    elif face == 4:
        _hit_hyperdrive(battle, slot, severity)
    else:
        _lose_shields(battle, slot, amount)


@rule
def _severe_damage(battle: Battle, slot: int, cause: int) -> None:
    ship, face = battle.ships[slot], roll_plain(battle, Roll.DAMAGE_TABLE, slot, 1)
    if face == 1:
        ship.drives_out = True
        tell(battle, Event.ADRIFT, slot)
    elif face == 2:
        ship.overload = 1 + roll_plain(battle, Roll.ROUNDS_LEFT, slot, 1)
        tell(battle, Event.OVERLOAD, slot, NOBODY, ship.overload - 1)
    elif face == 3:
        _hit_hyperdrive(battle, slot, Condition.SEVERE)
    elif face == 4:
        for weapon in range(ship.design.weapon_count):
            fill(ship.batteries[weapon].guns, 0)
        repairable = roll_plain(battle, Roll.WEAPONS, slot, 1) <= 4
        tell(battle, Event.ALL_GUNS_OUT if repairable else Event.ALL_GUNS_DESTROYED, slot)
    elif face == 5:
        ship.breaking_up = 1 + roll_plain(battle, Roll.ROUNDS_LEFT, slot, 1)
        tell(battle, Event.BREAKING_UP, slot, NOBODY, ship.breaking_up - 1)
    else:
        destroy(battle, slot, cause)


@rule
def _lose_shields(battle: Battle, slot: int, dice: int) -> None:
    ship = battle.ships[slot]
    if ship.shields_lost < ship.design.shields.dice:
        ship.shields_lost += dice
        tell(battle, Event.SHIELDS_LOST, slot, NOBODY, dice)
    else:
        ionize(battle, slot, dice)


@rule
def _hit_hyperdrive(battle: Battle, slot: int, severity: int) -> None:
    if battle.ships[slot].design.features[Feature.HYPERDRIVE]:
        battle.ships[slot].hyperdrive_hits[severity] = True
        tell(battle, Event.HYPERDRIVE_HIT, slot, NOBODY, severity)


@rule
def _gun_at(ship: Ship, index: int) -> tuple[int, int, int]:
    """The weapon and mount of a working gun, by its number, and how many guns come before it."""
    passed = 0
    for weapon in range(ship.design.weapon_count):
        for mount in range(ship.design.weapons[weapon].mounts):
            if passed <= index < passed + ship.batteries[weapon].guns[mount]:
                return weapon, mount, passed
            passed += ship.batteries[weapon].guns[mount]
    return NOBODY, NOBODY, passed


@rule
def _lose_guns(battle: Battle, slot: int, whole_mount: bool, for_good: bool) -> None:
    ship = battle.ships[slot]
    working = _gun_at(ship, NOBODY)[2]
    if working == 0:
        return
    weapon, mount, _ = _gun_at(ship, draw(battle, working))
    lost = ship.batteries[weapon].guns[mount] if whole_mount else 1
    ship.batteries[weapon].guns[mount] -= lost
    event = Event.GUNS_DESTROYED if for_good else Event.GUNS_OUT
    tell_of_weapons(battle, event, slot, weapon, mount, lost)


@rule
def lose_moves(battle: Battle, slot: int, moves: int, cause: int) -> None:
    ship = battle.ships[slot]
    ship.moves_lost = min(ship.moves_lost + moves, FATAL_MOVES)
    tell(battle, Event.MOVES_LOST, slot, NOBODY, ship.moves_lost)
    if ship.moves_lost == FATAL_MOVES:
        destroy(battle, slot, cause)


@rule
def ionize(battle: Battle, slot: int, results: int, dead: bool = False) -> None:
    ship = battle.ships[slot]
    ship.ionized = min(ship.ionized + results, MAX_IONIZED)
    tell(battle, Event.IONIZED, slot, NOBODY, ionization(ship))
    overwhelmed = ionization(ship) >= ship.design.maneuverability.dice - ship.maneuverability_lost
    if (dead or overwhelmed) and ship.frozen < FROZEN_ROUNDS:
        ship.frozen = FROZEN_ROUNDS
        tell(battle, Event.FROZEN, slot)


@rule
def suffer_ion(battle: Battle, slot: int, margin: int) -> None:
    if margin < 0:
        tell(battle, Event.UNHARMED, slot)
    else:
        row = chart_row(margin)
        ionize(battle, slot, min(row + 1, CONTROLS_DEAD), row == CONTROLS_DEAD)


@rule
def destroy(battle: Battle, slot: int, cause: int) -> None:
    battle.ships[slot].condition = Condition.DESTROYED
    emit(battle, Event.DESTROYED, slot)
    take_out(battle, slot, cause)


@rule
def disable(battle: Battle, slot: int) -> None:
    emit(battle, Event.DISABLED, slot)
    take_out(battle, slot, Ending.DISABLED)


@rule
def take_stock(battle: Battle, slot: int) -> None:
    """Slow a ship to what it can still manage, and retire one that can do nothing more."""
    ship = battle.ships[slot]
    ship.speed = min(ship.speed, best_speed(ship))
    if ship.in_play and is_adrift(ship):
        can_fight = is_armed(ship) and not battle.ceasefire and battle.goal != Goal.RACE
        if not can_fight:
            disable(battle, slot)
