"""What a hit does: interception, then damage, tags and Critical Hits."""

from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.machine import reset
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.sides import all_slots, side_slots
from starfray.drifters.actions import Order
from starfray.drifters.agenda import Decision
from starfray.drifters.crew import holder, is_up, lose
from starfray.drifters.damage import (
    gain_heat,
    harm_hull,
    harm_system,
    inflict_critical,
    past_defenses,
    start_drifting,
)
from starfray.drifters.deck import put_aboard
from starfray.drifters.dice import bare_pool, claim_channel, has_channel, man_station, throw
from starfray.drifters.events import Event
from starfray.drifters.locks import break_locks
from starfray.drifters.rolls import Roll
from starfray.drifters.space import band, reveal, share_the_sky
from starfray.drifters.state import AVERAGE, EASY, MAX_COUNT, Battle, Hit, Ship
from starfray.drifters.systems import (
    armor,
    is_flying,
    is_loaded,
    out_of_control,
    tell,
    use_cooling,
    weapon_fired,
)
from starfray.drifters.vocabulary import (
    GRID,
    Band,
    Grade,
    Package,
    Post,
    Skill,
    Station,
    System,
    Tag,
    Zone,
)

CLOSE_RANGE_BONUS = 2
CAPITAL_KILLER_BONUS, CAPITAL_SCALE = 3, 6
SCORCH_HEAT = 2
TELLING = 3  # net Successes, for Precision and for Suppressing Fire that is Hard to fly through
TORPEDO_SEATS = 4
AUTOMATIC_DICE = 3  # Ability Dice, for an AI's gun, a light suite or chaff


@rule
def base_damage(battle: Battle) -> int:
    """Of the attack just rolled, before any boost."""
    volley = battle.volley
    weapon = weapon_fired(battle)
    damage = weapon.damage + battle.check.result.successes - 1
    if weapon.tags[Tag.CLOSE_RANGE] and band(battle, volley.ship, volley.target) <= Band.SHORT:
        damage += CLOSE_RANGE_BONUS
    if (
        weapon.tags[Tag.CAPITAL_KILLER]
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
    return weapon.tags[Tag.PRECISION] != 0 and battle.check.result.successes >= TELLING


@rule
def damage_dealt(battle: Battle, damage: int, pierce: int) -> int:
    """What is left of a hit by the volley's weapon: System Damage if it is Ion, else Hull."""
    volley = battle.volley
    weapon, target = weapon_fired(battle), battle.ships[volley.target]
    bypass = weapon.tags[Tag.ARMOR_BYPASS] != 0
    if weapon.tags[Tag.TRACTOR]:
        return 0
    if weapon.tags[Tag.ION]:
        return damage if bypass else max(damage - max(armor(target) - pierce, 0) // 2, 0)
    return past_defenses(target, weapon.type, damage, weapon.pierce + pierce, bypass)


@rule
def call_for_interception(battle: Battle) -> None:
    """The target answers first, and then each friend within Short range of it."""
    target = battle.volley.target
    ask(battle, Decision.INTERCEPT, target, Station.GUNNERY)
    for friend in side_slots(battle, battle.ships[target].side):
        near = band(battle, friend, target) <= Band.SHORT and share_the_sky(battle, friend, target)
        if friend != target and near:
            ask(battle, Decision.INTERCEPT, friend, Station.GUNNERY)


@rule
def _can_point_defend(ship: Ship, mount: int) -> bool:
    if ship.design.mounts[mount].point_defense == 0 or ship.mounts[mount].reacted:
        return False
    fire_control = ship.design.ai_packages[Package.FIRE_CONTROL] != 0
    by_ai = fire_control and has_channel(ship, Package.FIRE_CONTROL)
    return is_loaded(ship, mount) and (by_ai or holder(ship, Post.MOUNT_0 + mount) != NOBODY)


@rule
def offer_interception(battle: Battle, slot: int) -> None:
    """No hit faces both chaff and point defense."""
    ship, volley = battle.ships[slot], battle.volley
    if not is_flying(ship) or volley.hit_count <= volley.past_chaff:
        return
    offer(battle, Order.PASS)
    for mount in range(ship.design.mount_count):
        if _can_point_defend(ship, mount):
            offer(battle, Order.SYSTEM + System.MOUNT_0 + mount)
    if slot == volley.target:
        has_suite = ship.design.point_defense_suite != Grade.NONE and not out_of_control(ship)
        if has_suite and not ship.this_round.suite_used:
            offer(battle, Order.USE_SUITE)
        if ship.chaff > 0 and not (ship.this_round.chaff_used or volley.past_point_defense):
            offer(battle, Order.USE_CHAFF)


@rule
def _stop_hits(battle: Battle, slot: int, count: int) -> None:
    battle.volley.hit_count -= count
    tell(battle, Event.INTERCEPTS, slot, NOBODY, count)
    ask(battle, Decision.INTERCEPT, slot, Station.GUNNERY)


@rule
def use_chaff(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    ship.chaff -= 1
    ship.this_round.chaff_used = True
    bare_pool(battle, 0, AUTOMATIC_DICE, AVERAGE)
    decoyed = throw(battle, Roll.CHAFF, slot)
    battle.volley.past_chaff = not decoyed
    if decoyed:
        break_locks(battle, battle.volley.ship, slot)
    _stop_hits(battle, slot, int(decoyed))


@rule
def point_defend(battle: Battle, slot: int, mount: int) -> None:
    """With one of the ship's weapons or, for NOBODY, its suite."""
    ship, volley = battle.ships[slot], battle.volley
    difficulty = EASY + weapon_fired(battle).interceptable
    bare_pool(battle, 0, AUTOMATIC_DICE, difficulty)
    if mount == NOBODY:
        ship.this_round.suite_used = True
        rating = 1
        if ship.design.point_defense_suite == Grade.HEAVY:
            bare_pool(battle, 2, 2, difficulty)
            rating = 3
    else:
        post, state = Post.MOUNT_0 + mount, ship.mounts[mount]
        rating, gunner = ship.design.mounts[mount].point_defense, holder(ship, post)
        state.reacted, state.ammo = True, max(state.ammo - 1, 0)
        if gunner == NOBODY:
            claim_channel(ship, Package.FIRE_CONTROL)
        else:
            man_station(
                battle, slot, gunner, post, Skill.GUNNERY, difficulty, System.MOUNT_0 + mount
            )
    rating += ship.stance.boosted_point_defense
    ship.stance.boosted_point_defense = False
    volley.past_point_defense = True
    reveal(battle, slot)
    throw(battle, Roll.POINT_DEFENSE, slot)
    if mount != NOBODY and not use_cooling(ship, mount):
        gain_heat(battle, slot, ship.design.mounts[mount].heat)
    exposed = volley.hit_count - volley.past_chaff
    _stop_hits(battle, slot, max(min(battle.result.successes, rating, exposed), 0))


@rule
def land_hits(battle: Battle) -> None:
    volley = battle.volley
    weapon = weapon_fired(battle)
    for index in range(volley.hit_count):
        if battle.ships[volley.target].in_play:
            _land(battle, volley.hits[index])
    if weapon.tags[Tag.CARRIES_BOARDERS] and not volley.in_flight:
        _deliver_boarders(battle)
    reset(volley)


@rule
def _land(battle: Battle, hit: Hit) -> None:
    volley = battle.volley
    slot, ship, target = volley.target, battle.ships[volley.ship], battle.ships[volley.target]
    weapon = ship.design.mounts[volley.mount]
    helpless = out_of_control(target) and weapon.crit > 0
    target.under_fire = True
    _strike(battle, hit.damage, hit.pierce)
    if hit.glancing:
        return
    if volley.aimed_at != NOBODY:
        harm_system(battle, slot, volley.aimed_at, 1)
    if hit.precise:
        harm_system(battle, slot, volley.pinpoint, 1)
    if hit.critical or helpless:
        inflict_critical(battle, slot)
    for _ in range(hit.repeats):
        helpless = out_of_control(target) and weapon.crit > 0  # perhaps since the last hit
        _strike(battle, hit.repeat_damage, 0)
        if helpless:
            inflict_critical(battle, slot)
    if hit.blast:
        for other in all_slots(battle):
            near = band(battle, slot, other) == Band.ENGAGED and share_the_sky(battle, slot, other)
            if other != slot and near and is_flying(battle.ships[other]):
                harm_hull(battle, other, weapon.blast - armor(battle.ships[other]))
    gain_heat(battle, slot, SCORCH_HEAT * hit.scorch)
    if hit.forced_drift:
        start_drifting(battle, slot)
    if weapon.tags[Tag.BOARDING_SUPPORT]:
        target.last_softened = battle.round
    can_hold = ship.in_play and is_flying(target) and target.design.scale <= ship.design.scale
    if weapon.tags[Tag.TRACTOR] and can_hold:
        target.held_by, target.held_since = volley.ship, battle.round
        tell(battle, Event.HOLDS, volley.ship, slot)


@rule
def _strike(battle: Battle, damage: int, pierce: int) -> None:
    volley = battle.volley
    tags = weapon_fired(battle).tags
    dealt = damage_dealt(battle, damage, pierce)
    if dealt == 0:
        tell(battle, Event.NO_DAMAGE, volley.target)
    elif not tags[Tag.ION]:
        harm_hull(battle, volley.target, dealt)
    else:
        if tags[Tag.DISABLE] and volley.pinpoint != NOBODY:
            harm_system(battle, volley.target, volley.pinpoint, 1)
            dealt -= 1
        harm_system(battle, volley.target, GRID, dealt)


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
