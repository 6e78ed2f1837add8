"""What a hit does: damage, tags and Critical Hits."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.outcomes import blame
from starfray.core.packing import has
from starfray.core.sides import all_slots
from starfray.drifters.designs import Weapon
from starfray.drifters.rules.boarding.deck import put_aboard
from starfray.drifters.rules.combat.damage import (
    gain_heat,
    harm_hull,
    harm_system,
    inflict_critical,
    start_drifting,
)
from starfray.drifters.rules.combat.defenses import apparent_reduction, damage_reduction
from starfray.drifters.rules.combat.weapons import (
    added_system_damage,
    deals_only_system_damage,
    disables,
    listed_damage,
    weapon_fired,
)
from starfray.drifters.rules.crew import is_up, lose
from starfray.drifters.rules.space import band, share_the_sky
from starfray.drifters.rules.systems import apparent_armor, armor, is_flying, out_of_control, tell
from starfray.drifters.state import MAX_COUNT, Battle, Hit
from starfray.drifters.vocabulary import (
    GRID,
    Band,
    Tag,
    Zone,
)
from starfray.drifters.vocabulary.events import Event
from starfray.jit.machine import reset

CLOSE_RANGE_BONUS = 2
CAPITAL_KILLER_BONUS, CAPITAL_SCALE = 3, 6
SCORCH_HEAT = 2
TELLING = 3  # net Successes, for Precision and for Suppressing Fire that is Hard to fly through
TORPEDO_SEATS = 4


@rule
def base_damage(battle: Battle) -> int:
    """Of the attack just rolled, before any boost."""
    volley = battle.volley
    weapon = weapon_fired(battle)
    damage = listed_damage(weapon) + battle.check.result.successes - 1
    if has(weapon.tags, Tag.CLOSE_RANGE) and band(battle, volley.ship, volley.target) <= Band.SHORT:
        damage += CLOSE_RANGE_BONUS
    if (
        has(weapon.tags, Tag.CAPITAL_KILLER)
        and battle.ships[volley.target].design.scale >= CAPITAL_SCALE
    ):
        damage += CAPITAL_KILLER_BONUS
    return min(damage, MAX_COUNT)


@rule
def rolled_damage(battle: Battle) -> int:
    return min(base_damage(battle) + battle.volley.bonus, MAX_COUNT)


@rule
def is_precise(battle: Battle) -> bool:
    weapon = weapon_fired(battle)
    return has(weapon.tags, Tag.PRECISION) and battle.check.result.successes >= TELLING


@rule
def _left_of(
    weapon: Weapon, damage: int, pierce: int, glancing: bool, plating: int, screen: int
) -> tuple[int, int]:
    """The Hull Damage and the System Damage that are left of a hit."""
    if has(weapon.tags, Tag.TRACTOR):
        return 0, 0
    hull, system = damage, added_system_damage(weapon) // (2 if glancing else 1)
    if deals_only_system_damage(weapon):
        hull, system = 0, damage
    if has(weapon.tags, Tag.ARMOR_BYPASS):
        return hull, system
    if has(weapon.tags, Tag.ION):
        system = max(system - max(plating - pierce, 0) // 2, 0)
    return max(hull - screen - max(plating - weapon.pierce - pierce, 0), 0), system


@rule
def damage_foreseen(battle: Battle, damage: int, pierce: int, glancing: bool = False) -> int:
    """Of both kinds, by what the attacker knows of the target's defenses."""
    weapon, target = weapon_fired(battle), battle.ships[battle.volley.target]
    screen = apparent_reduction(target, weapon.type)
    hull, system = _left_of(weapon, damage, pierce, glancing, apparent_armor(target), screen)
    return hull + system


@rule
def land_hits(battle: Battle) -> None:
    volley = battle.volley
    weapon = weapon_fired(battle)
    for index in range(volley.hit_count):
        if battle.ships[volley.target].in_play:
            _land(battle, volley.hits[index])
    if has(weapon.tags, Tag.CARRIES_BOARDERS) and not volley.in_flight:
        _deliver_boarders(battle)
    reset(volley)


@rule
def _land(battle: Battle, hit: Hit) -> None:
    volley = battle.volley
    slot, ship, target = volley.target, battle.ships[volley.ship], battle.ships[volley.target]
    weapon = ship.design.mounts[volley.mount]
    helpless = out_of_control(target) and weapon.crit > 0
    target.under_fire = True
    harmed = _strike(battle, hit.damage, hit.pierce, hit.glancing)
    harmed = harmed or hit.precise or volley.aimed_at != NOBODY
    if hit.glancing:
        return
    if volley.aimed_at != NOBODY:
        harm_system(battle, slot, volley.aimed_at, 1)
    if hit.precise:
        harm_system(battle, slot, volley.pinpoint, 1)
    if (hit.critical and harmed) or helpless:
        inflict_critical(battle, slot)
    for _ in range(hit.repeats):
        helpless = out_of_control(target) and weapon.crit > 0  # perhaps since the last hit
        _strike(battle, hit.repeat_damage, 0, False)
        if helpless:
            inflict_critical(battle, slot)
    if hit.blast:
        blame(battle, volley.ship)
        for other in all_slots(battle):
            near = band(battle, slot, other) == Band.ENGAGED and share_the_sky(battle, slot, other)
            if other != slot and near and is_flying(battle.ships[other]):
                harm_hull(battle, other, weapon.blast - armor(battle.ships[other]))
    gain_heat(battle, slot, SCORCH_HEAT * hit.scorch)
    if hit.forced_drift:
        start_drifting(battle, slot)
    if has(weapon.tags, Tag.BOARDING_SUPPORT):
        target.last_softened = battle.round
    can_hold = ship.in_play and is_flying(target) and target.design.scale <= ship.design.scale
    if has(weapon.tags, Tag.TRACTOR) and can_hold:
        target.held_by, target.held_since = volley.ship, battle.round
        tell(battle, Event.HOLDS, volley.ship, slot)


@rule
def _strike(battle: Battle, damage: int, pierce: int, glancing: bool) -> bool:
    """False if the hit does no harm."""
    volley, weapon = battle.volley, weapon_fired(battle)
    target = battle.ships[volley.target]
    screen = damage_reduction(target, weapon.type)
    hull, system = _left_of(weapon, damage, pierce, glancing, armor(target), screen)
    if hull + system == 0:
        tell(battle, Event.NO_DAMAGE, volley.target)
        return False
    harm_hull(battle, volley.target, hull)
    aimed = int(system > 0 and disables(weapon) and volley.pinpoint != NOBODY)
    harm_system(battle, volley.target, volley.pinpoint, aimed)
    harm_system(battle, volley.target, GRID, system - aimed)
    return True


@rule
def _deliver_boarders(battle: Battle) -> None:
    """Those who waited at the hatch went with the torpedo, and are lost if it did not strike."""
    volley = battle.volley
    ship, seats = battle.ships[volley.ship], TORPEDO_SEATS
    struck = volley.hit_count > 0 and battle.ships[volley.target].in_play
    for person in range(ship.design.crew_count):
        member = ship.crew[person]
        waiting = member.aboard == volley.ship and member.zone == Zone.HATCH
        if seats > 0 and waiting and is_up(ship, person):
            seats -= 1
            if struck:
                put_aboard(battle, volley.ship, person, volley.target, Zone.HATCH)
            else:
                lose(member)
                tell(battle, Event.DOWN, volley.ship, NOBODY, person)
