"""Firing a weapon: the attack's pool, its spends, and the other Gunnery Actions."""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.packing import has, put
from starfray.drifters.actions import Order
from starfray.drifters.rules.combat.damage import (
    gain_heat,
    harm_hull,
    harm_system,
    jam_weapon,
    start_hazard,
)
from starfray.drifters.rules.combat.defenses import deflection, ecm_dice, screen_banes
from starfray.drifters.rules.combat.hits import TELLING, base_damage, is_precise, rolled_damage
from starfray.drifters.rules.combat.interception import call_for_interception
from starfray.drifters.rules.combat.locks import has_lock, is_jammed, take_lock
from starfray.drifters.rules.combat.tracking import keep_tracking, recall_pool
from starfray.drifters.rules.combat.weapons import (
    disables,
    full_salvo,
    is_fixed,
    is_guided,
    listed_damage,
    load_of,
    powered_rating,
    use_cooling,
    weapon_fired,
)
from starfray.drifters.rules.crew import STATION_AT
from starfray.drifters.rules.dice import man_station, pilot_passes, plain_roll, throw, use_relay
from starfray.drifters.rules.space import band, reveal, shown_facing
from starfray.drifters.rules.spends.spending import bought, open_spends, passed
from starfray.drifters.rules.stations.ai import call_on_ai
from starfray.drifters.rules.systems import confide, handling, tell
from starfray.drifters.state import AVERAGE, EASY, HARD, SEVERE, Battle, Declared, Ship
from starfray.drifters.vocabulary import (
    Band,
    Fitting,
    Function,
    Hazard,
    Post,
    Skill,
    System,
    Tag,
)
from starfray.drifters.vocabulary.agenda import Decision, Step
from starfray.drifters.vocabulary.events import Event, weapon_number
from starfray.drifters.vocabulary.rolls import Roll
from starfray.drifters.vocabulary.spends import Spend
from starfray.jit.machine import copy_record, reset

DIFFICULTY_AT = (EASY, EASY, AVERAGE, HARD, SEVERE, SEVERE)  # by Band
BOOST_DAMAGE = OVERCHARGE_DAMAGE = OVERCHARGE_HEAT = 2
SCALE_GAP = 2  # from which a difference in Scale tells


@rule
def fires_a_weapon(order: int) -> bool:
    return order == Order.FIRE_FIXED or Order.FIRE <= order <= Order.COORDINATE_FIRE


@rule
def mount_of(order: Declared) -> int:
    if order.order in (Order.FIRE_FIXED, Order.RELOAD) and order.system >= System.MOUNT_0:
        return order.system - System.MOUNT_0
    return order.post - Post.MOUNT_0


@rule
def open_fire(battle: Battle, slot: int) -> bool:
    """Carry out a firing order. False if there is no lock or no Power for it after all."""
    ship, order = battle.ships[slot], battle.order
    mount, target = mount_of(order), order.target
    linked = powered_rating(ship, mount, order.linked)
    if linked < 0:
        return False
    if is_guided(ship.design.mounts[mount]):
        if order.takes_lock and not has_lock(ship, mount, target):
            take_lock(battle, slot, order.person, order.post, mount, target)
        if not has_lock(ship, mount, target):
            return False
    volley = battle.volley
    harassing = order.order in (Order.SUPPRESS, Order.COORDINATE_FIRE)
    shots = 1 if harassing else max(full_salvo(ship, mount) - order.held_back, 1)
    discharge(battle, slot, order.person, order.post, mount, target, shots, linked)
    if harassing:
        _harass(battle, slot)
        return True
    volley.auto_fire = order.auto_fire
    if order.order == Order.TARGET_SYSTEM:
        volley.aimed_at = order.system
    if order.overcharge:
        overcharge(battle)
    elif ship.this_round.boosted_mount == mount:
        volley.bonus = BOOST_DAMAGE
    then(battle, Step.SHOT, slot)
    return True


@rule
def discharge(
    battle: Battle,
    slot: int,
    person: int,
    post: int,
    mount: int,
    target: int,
    shots: int,
    linked: int,
) -> None:
    ship, volley = battle.ships[slot], battle.volley
    weapon, state = ship.design.mounts[mount], ship.mounts[mount]
    reset(volley)
    volley.ship, volley.target, volley.mount = slot, target, mount
    volley.person, volley.post = person, post
    volley.shots, volley.linked = shots, linked
    state.ammo = max(state.ammo - shots, 0)
    ship.this_round.gun_load += load_of(ship, mount, linked)
    state.fired, state.reloading, state.locked_on = True, weapon.slow_firing, NOBODY
    volley.cooled = use_cooling(ship, mount)
    reveal(battle, slot)
    tell(
        battle,
        Event.FIRES,
        slot,
        target,
        weapon_number(ship.design, mount),
        band(battle, slot, target),
    )


@rule
def overcharge(battle: Battle) -> None:
    volley = battle.volley
    battle.ships[volley.ship].crew[volley.person].has_overcharged = True
    volley.bonus, volley.overcharged = OVERCHARGE_DAMAGE, True


@rule
def _make_heat(battle: Battle, heat: int) -> None:
    if not battle.volley.cooled:
        gain_heat(battle, battle.volley.ship, heat)


@rule
def add_scale(battle: Battle, ship: Ship, target: Ship, nimble: bool) -> None:
    gap = ship.design.scale - target.design.scale
    if gap >= SCALE_GAP:
        battle.pool.bane += gap // 2 if nimble else gap
    elif gap <= -SCALE_GAP:
        battle.modifiers.relief -= gap


@rule
def _man_the_gun(battle: Battle, difficulty: int) -> None:
    volley = battle.volley
    system = System.MOUNT_0 + volley.mount
    man_station(battle, volley.ship, volley.person, volley.post, Skill.GUNNERY, difficulty, system)
    use_relay(battle, battle.ships[volley.ship])
    call_on_ai(battle, volley.ship, volley.post)


@rule
def _add_banes(battle: Battle, gap: int) -> None:
    volley, pool = battle.volley, battle.pool
    ship, target = battle.ships[volley.ship], battle.ships[volley.target]
    weapon, design = ship.design.mounts[volley.mount], target.design
    banes = deflection(design, shown_facing(target, volley.ship))
    banes += target.stance.evasion + target.ghost + int(gap == Band.EXTREME)
    banes += screen_banes(target, weapon.type)
    banes += ecm_dice(target) if is_guided(weapon) else 0
    banes += has(design.fittings, Fitting.COMBAT_THRUSTERS) and target.stance.overburn > 0
    banes += ship.this_round.evaded + int(ship.aim_spoiled) + volley.auto_fire
    banes += has(weapon.tags, Tag.RECOIL) and (ship.this_round.evaded or ship.drifting)
    banes += is_jammed(ship, Function.TARGETING)
    banes += max(-handling(ship), 0) if is_fixed(weapon) else 0
    pool.bane += banes
    add_scale(battle, ship, target, weapon.point_defense > 0 or has(weapon.tags, Tag.ANTI_FIGHTER))
    ship.aim_spoiled = False


@rule
def _add_aid(battle: Battle) -> None:
    """The Boon Dice that the Boon Limit applies to."""
    volley, slot = battle.volley, battle.volley.ship
    ship, target = battle.ships[slot], battle.ships[volley.target]
    weapon, marked = ship.design.mounts[volley.mount], target.this_round
    aid = has(weapon.tags, Tag.ACCURATE) + has(weapon.tags, Tag.ADVANCED)
    aid += has(ship.design.fittings, Fitting.FIRE_CONTROL)
    aid += max(handling(ship), 0) if is_fixed(weapon) else 0
    aid += ship.this_round.target_lock == volley.target and volley.rolled == 0
    if ship.this_round.set_up_on == volley.target:
        aid, ship.this_round.set_up_on = aid + 1, NOBODY
    if not is_jammed(ship, Function.COMMS):
        if marked.openings > 0 and marked.coordinated_by != slot:
            aid, marked.openings = aid + 1, marked.openings - 1
        if ship.design.scale < target.design.scale:
            if marked.first_attacker == NOBODY:
                marked.first_attacker = slot
            aid += marked.first_attacker != slot
    battle.modifiers.aid += aid


@rule
def gather_attack(battle: Battle) -> None:
    volley = battle.volley
    gap = band(battle, volley.ship, volley.target)
    _man_the_gun(battle, DIFFICULTY_AT[gap] if volley.aimed_at == NOBODY else HARD)
    _add_banes(battle, gap)
    _add_aid(battle)


@rule
def roll_shot(battle: Battle) -> None:
    volley = battle.volley
    if volley.in_flight:
        recall_pool(battle)
    else:
        gather_attack(battle)
    throw(battle, Roll.ATTACK, volley.ship)
    copy_record(volley.pool, battle.pool)
    volley.rolled += 1
    open_spends(battle, Roll.ATTACK, volley.ship, volley.target)


@rule
def conclude_attack(battle: Battle) -> None:
    volley = battle.volley
    ship = battle.ships[volley.ship]
    weapon = ship.design.mounts[volley.mount]
    if passed(battle) or battle.check.extra_hits > 0:
        _note_hit(battle)
    else:
        tell(battle, Event.MISSES, volley.ship)
        if has(weapon.tags, Tag.TRACKING) and not volley.in_flight:
            keep_tracking(battle)
    if not volley.in_flight:
        volley.bonus = 0
        _pay_for_shot(battle)
    if volley.rolled < volley.shots and (ship.in_play or volley.in_flight):
        then(battle, Step.SHOT, volley.ship)
        return
    if volley.hit_count > 0:
        if weapon.interceptable != NOBODY:
            call_for_interception(battle)
        if has(weapon.tags, Tag.PRECISION) or disables(weapon):
            ask(battle, Decision.PINPOINT, volley.ship, STATION_AT[volley.post], volley.target)
    then(battle, Step.LAND, volley.ship)


@rule
def _note_hit(battle: Battle) -> None:
    volley, check = battle.volley, battle.check
    weapon, hit = weapon_fired(battle), volley.hits[volley.hit_count]
    volley.hit_count += 1
    if not passed(battle):
        hit.damage, hit.glancing = listed_damage(weapon) // 2, True
        return
    hit.damage, hit.pierce = max(rolled_damage(battle), 0), bought(battle, Spend.PIERCE)
    hit.repeats, hit.repeat_damage = check.extra_hits, base_damage(battle)
    hit.critical, hit.blast = bought(battle, Spend.CRITICAL_HIT), bought(battle, Spend.BLAST)
    hit.scorch, hit.forced_drift = bought(battle, Spend.SCORCH), bought(battle, Spend.FORCED_DRIFT)
    hit.precise = is_precise(battle)


@rule
def needs_pinpoint(battle: Battle) -> bool:
    volley = battle.volley
    for index in range(volley.hit_count):
        if volley.hits[index].precise or disables(weapon_fired(battle)):
            return True
    return False


@rule
def _pay_for_shot(battle: Battle) -> None:
    """The weapon's Heat, and what the spends do to the ship that fired."""
    volley, slot, mount = battle.volley, battle.volley.ship, battle.volley.mount
    ship = battle.ships[slot]
    weapon, state = ship.design.mounts[mount], ship.mounts[mount]
    extra_hits = battle.check.extra_hits if passed(battle) else 0
    linked = min(extra_hits, volley.linked)
    heat = weapon.heat * linked + (extra_hits - linked)
    if volley.rolled == 1:
        heat += weapon.heat + OVERCHARGE_HEAT * volley.overcharged
    _make_heat(battle, heat + bought(battle, Spend.WEAPON_HEAT))
    state.reloading = max(state.reloading - bought(battle, Spend.QUICK_RELOAD), 0)
    if bought(battle, Spend.SET_UP):
        ship.this_round.set_up_on = volley.target
    ship.aim_spoiled = ship.aim_spoiled or bought(battle, Spend.SPOILED_AIM)
    if bought(battle, Spend.RUN_DRY):
        state.ammo = 0
        confide(battle, Event.RUNS_DRY, slot, weapon_number(ship.design, mount))
    if bought(battle, Spend.WEAPON_JAM) or bought(battle, Spend.MISFIRE):
        jam_weapon(battle, slot, mount)
    if bought(battle, Spend.MISFIRE):
        harm_system(battle, slot, System.MOUNT_0 + mount, 1)
        if has(weapon.tags, Tag.VOLATILE) and plain_roll(battle, Roll.VOLATILE, slot, 6) <= 2:
            harm_hull(battle, slot, listed_damage(weapon) // 2)
            start_hazard(battle, slot, Hazard.UNSTABLE_AMMUNITION)


@rule
def _harass(battle: Battle, slot: int) -> None:
    """Suppressing Fire or Coordinate Fire."""
    ship, target = battle.ships[slot], battle.order.target
    _man_the_gun(battle, AVERAGE)
    if battle.order.order == Order.SUPPRESS:
        throw(battle, Roll.SUPPRESS, slot)
        open_spends(battle, Roll.SUPPRESS, slot, target)
    elif throw(battle, Roll.COORDINATE_FIRE, slot):
        battle.ships[target].this_round.coordinated_by = slot
        battle.ships[target].this_round.openings += 1
        tell(battle, Event.OPENING, slot, target)
    _make_heat(battle, ship.design.mounts[battle.volley.mount].heat)
    reset(battle.volley)


@rule
def conclude_suppression(battle: Battle, slot: int, target: int) -> None:
    if passed(battle):
        difficulty = HARD if battle.check.result.successes >= TELLING else AVERAGE
        if not pilot_passes(battle, Roll.HOLD_NERVE, target, difficulty):
            put(battle.ships[target].forbidden, battle.order.choice, True)
            tell(battle, Event.SUPPRESSES, slot, target, battle.order.choice)
        harm_hull(battle, target, int(bought(battle, Spend.GRAZE)))


@rule
def reload(battle: Battle, slot: int, mount: int) -> None:
    state = battle.ships[slot].mounts[mount]
    if state.jammed:
        state.jammed = False
    else:
        state.reloading = max(state.reloading - 1, 0)
    confide(battle, Event.RELOADS, slot, weapon_number(battle.ships[slot].design, mount))
