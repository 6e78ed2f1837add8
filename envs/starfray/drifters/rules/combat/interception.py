"""Point defense and chaff, and the hits that the defender has them stop."""

from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.sides import side_slots
from starfray.drifters.actions import HIT_CHOICES, Order
from starfray.drifters.rules.combat.damage import gain_heat
from starfray.drifters.rules.combat.defenses import suite_figures
from starfray.drifters.rules.combat.locks import break_locks
from starfray.drifters.rules.combat.weapons import is_loaded, use_cooling, weapon_fired
from starfray.drifters.rules.crew import holder
from starfray.drifters.rules.dice import bare_pool, man_station, throw
from starfray.drifters.rules.space import band, reveal, share_the_sky
from starfray.drifters.rules.stations.ai import free_channels
from starfray.drifters.rules.systems import is_flying, out_of_control, tell
from starfray.drifters.state import AVERAGE, EASY, Battle, Hit, Ship, Volley
from starfray.drifters.vocabulary import GRID, Band, Grade, Package, Post, Skill, Station, System
from starfray.drifters.vocabulary.agenda import Decision
from starfray.drifters.vocabulary.events import Event
from starfray.drifters.vocabulary.rolls import Roll
from starfray.jit.machine import copy_record, reset

AUTOMATIC_DICE = 3  # Ability Dice, for an AI's gun or chaff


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
    by_ai = free_channels(ship, Package.FIRE_CONTROL) > 0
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
def weight_of_hit(hit: Hit) -> int:
    """Its damage before screens and Armor."""
    return hit.damage + hit.pierce + hit.repeats * hit.repeat_damage


@rule
def _menace(hit: Hit) -> int:
    """Ranks hits by their weight and then by what was bought for them."""
    menace = weight_of_hit(hit)
    for extra in (hit.critical, hit.precise, hit.blast, hit.scorch, hit.forced_drift):
        menace = 2 * menace + extra
    return menace


@rule
def _is_open(volley: Volley, index: int) -> bool:
    return not (volley.past_chaff and volley.chaffed == index)


@rule
def nth_heaviest(volley: Volley, rank: int) -> int:
    """Of the hits that can still be stopped, counting like hits once. NOBODY past the last."""
    found, ceiling = NOBODY, 1 << 30
    for _ in range(rank + 1):
        found, most = NOBODY, -1
        for index in range(volley.hit_count):
            menace = _menace(volley.hits[index])
            if most < menace < ceiling and _is_open(volley, index):
                found, most = index, menace
        ceiling = most
    return found


@rule
def offer_hits(battle: Battle) -> None:
    for rank in range(min(battle.volley.hit_count, HIT_CHOICES)):
        if nth_heaviest(battle.volley, rank) != NOBODY:
            offer(battle, Order.STOP_HIT + rank)


@rule
def stop_hit(volley: Volley, rank: int) -> None:
    index = nth_heaviest(volley, rank)
    volley.hit_count -= 1
    volley.chaffed -= volley.chaffed > index
    for later in range(index, volley.hit_count):
        copy_record(volley.hits[later], volley.hits[later + 1])
    reset(volley.hits[volley.hit_count])


@rule
def use_chaff(battle: Battle, slot: int, rank: int) -> None:
    ship, volley = battle.ships[slot], battle.volley
    ship.chaff -= 1
    ship.this_round.chaff_used = True
    bare_pool(battle, 0, AUTOMATIC_DICE, AVERAGE)
    decoyed = throw(battle, Roll.CHAFF, slot)
    if decoyed:
        break_locks(battle, volley.ship, slot)
        stop_hit(volley, rank)
    else:
        volley.chaffed = nth_heaviest(volley, rank)
        volley.past_chaff = True
    tell(battle, Event.INTERCEPTS, slot, NOBODY, int(decoyed))
    ask(battle, Decision.INTERCEPT, slot, Station.GUNNERY)


@rule
def point_defend(battle: Battle, slot: int, mount: int) -> None:
    """With one of the ship's weapons or, for NOBODY, its suite."""
    ship, volley = battle.ships[slot], battle.volley
    difficulty = EASY + weapon_fired(battle).interceptable
    if mount == NOBODY:
        ship.this_round.suite_used = True
        mastery, ability, rating = suite_figures(ship.design)
        bare_pool(battle, mastery, ability, difficulty)
    else:
        post, state = Post.MOUNT_0 + mount, ship.mounts[mount]
        rating, gunner = ship.design.mounts[mount].point_defense, holder(ship, post)
        state.reacted, state.ammo = True, max(state.ammo - 1, 0)
        if gunner == NOBODY:
            ship.this_round.channels_used += 1
            bare_pool(battle, 0, AUTOMATIC_DICE, difficulty)
        else:
            man_station(
                battle, slot, gunner, post, Skill.GUNNERY, difficulty, System.MOUNT_0 + mount
            )
    system = GRID if mount == NOBODY else System.MOUNT_0 + mount
    rating += ship.stance.boosted_point_defense and ship.stance.boosted_defense == system
    volley.past_point_defense = True
    reveal(battle, slot)
    throw(battle, Roll.POINT_DEFENSE, slot)
    if mount != NOBODY and not use_cooling(ship, mount):
        gain_heat(battle, slot, ship.design.mounts[mount].heat)
    exposed = volley.hit_count - volley.past_chaff
    stopped = max(min(battle.result.successes, rating, exposed), 0)
    tell(battle, Event.INTERCEPTS, slot, NOBODY, stopped)
    for _ in range(stopped):
        if stopped == exposed:
            stop_hit(volley, 0)
        else:
            ask(battle, Decision.STOP_HIT, slot, Station.GUNNERY)
    ask(battle, Decision.INTERCEPT, slot, Station.GUNNERY)
