"""Whether a spend could have any effect. It may rest only on what the spender can know."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.packing import has
from starfray.core.sides import all_slots, enemy_slots, side_slots
from starfray.drifters.actions import Order
from starfray.drifters.rules.combat.hits import damage_foreseen, is_precise, rolled_damage
from starfray.drifters.rules.combat.locks import has_lock, is_locked_on
from starfray.drifters.rules.combat.weapons import (
    is_fixed,
    is_guided,
    is_loaded,
    listed_damage,
    powered_rating,
    weapon_fired,
)
from starfray.drifters.rules.crew import holder
from starfray.drifters.rules.space import band, bears_on, is_contact
from starfray.drifters.rules.systems import is_flying, is_under_way
from starfray.drifters.state import Battle, Ship
from starfray.drifters.vocabulary import Band, Hazard, Move, Post, Spread, Tag
from starfray.drifters.vocabulary.rolls import Roll
from starfray.drifters.vocabulary.spends import Spend

AUTO_FIRE_HITS = 2
HAZARDS = len(Hazard)


@rule
def is_of_use(battle: Battle, spend: int) -> bool:
    check = battle.check
    slot, ship = check.ship, battle.ships[check.ship]
    if check.roll == Roll.ATTACK:
        return _helps_an_attack(battle, spend)
    if spend in (Spend.TURN_PORT, Spend.TURN_STARBOARD):
        turned = has(check.bought, Spend.TURN_PORT) or has(check.bought, Spend.TURN_STARBOARD)
        return not (turned or ship.drifting or has(ship.forbidden, Move.CHANGE_FACING))
    if spend == Spend.JINK:
        return not has(check.bought, Spend.SHED_LOCKS)
    if spend == Spend.SHED_LOCKS:
        return not has(check.bought, Spend.JINK) and is_locked_on(battle, slot)
    if spend in (Spend.EVASION_DRIFT, Spend.DESCENT):
        return not ship.drifting
    if spend == Spend.REACTION_SHOT:
        return _has_reaction(battle, slot)
    if spend == Spend.ENTANGLE:
        return ship.docked_with == NOBODY and battle.ships[check.target].docked_with == NOBODY
    if spend == Spend.DEBRIS:
        return not has(check.bought, Spend.LOST_LINE)
    if spend == Spend.LOST_LINE:
        return not has(check.bought, Spend.DEBRIS) and ship.chase.tally > 0
    if spend == Spend.SHORT_CUT:
        rival = battle.ships[check.target]
        return is_under_way(rival) and rival.held_by == NOBODY
    if spend == Spend.BURNT_ENGINE:
        return battle.order.order == Order.OVERBURN
    if spend == Spend.SECOND_HAZARD:
        for hazard in range(HAZARDS):
            if hazard != battle.order.choice and ship.hazards[hazard] != Spread.NONE:
                return True
        return False
    if spend == Spend.SECOND_CRAFT:
        for other in side_slots(battle, ship.side):
            if is_bay_mate(battle, check.target, other):
                return True
        return False
    return True


@rule
def is_bay_mate(battle: Battle, craft: int, other: int) -> bool:
    """Whether `other` is ready to follow `craft` out."""
    first, second = battle.ships[craft], battle.ships[other]
    same_bay = second.carrier == first.carrier and second.design.home_bay == first.design.home_bay
    return other != craft and second.stowed and same_bay and second.ready_in <= battle.round


@rule
def reacting_post(ship: Ship, mount: int) -> int:
    """A weapon's own seat or, for a Fixed one with no gunner, the Helm."""
    post = Post.MOUNT_0 + mount
    by_pilot = holder(ship, post) == NOBODY and is_fixed(ship.design.mounts[mount])
    return Post.HELM if by_pilot else post


@rule
def can_react(battle: Battle, slot: int, mount: int, runner: int) -> bool:
    ship = battle.ships[slot]
    gunner = holder(ship, reacting_post(ship, mount))
    if not is_flying(ship) or gunner == NOBODY or ship.crew[gunner].this_round.fired:
        return False
    if ship.mounts[mount].fired or powered_rating(ship, mount, 0) < 0:
        return False
    if is_guided(ship.design.mounts[mount]) and not has_lock(ship, mount, runner):
        return False
    return is_loaded(ship, mount) and bears_on(battle, slot, ship.pose, mount, runner, 0, False)


@rule
def _has_reaction(battle: Battle, runner: int) -> bool:
    for other in enemy_slots(battle, runner):
        for mount in range(battle.ships[other].design.mount_count):
            if can_react(battle, other, mount, runner):
                return True
    return False


@rule
def _attack_follows(battle: Battle) -> bool:
    volley = battle.volley
    if volley.rolled < volley.shots and not volley.in_flight:
        return True
    for index in range(battle.turn.order_count if battle.turn.ship == volley.ship else 0):
        later = battle.orders[index]
        if later.order in (Order.FIRE, Order.TARGET_SYSTEM) and later.target == volley.target:
            return True
    return False


@rule
def _has_company(battle: Battle, target: int) -> bool:
    for other in all_slots(battle):
        seen = is_contact(battle, battle.volley.ship, other)
        if other != target and seen and band(battle, target, other) == Band.ENGAGED:
            return True
    return False


@rule
def _should_tell(battle: Battle, spend: int) -> bool:
    """Whether a Critical Hit, a pierce or a glancing hit gets past the defenses that are known."""
    if spend == Spend.EXTRA_HIT:
        return damage_foreseen(battle, listed_damage(weapon_fired(battle)) // 2, 0, True) > 0
    damage = rolled_damage(battle)
    if spend == Spend.PIERCE:
        return damage_foreseen(battle, damage, 1) > damage_foreseen(battle, damage, 0)
    marks_a_system = battle.volley.aimed_at != NOBODY or is_precise(battle)
    return (
        marks_a_system
        or damage_foreseen(battle, damage, has(battle.check.bought, Spend.PIERCE)) > 0
    )


@rule
def _could_tell(battle: Battle, spend: int) -> bool:
    """A damaged ship that has not been scanned may be weaker than it looks."""
    target = battle.ships[battle.volley.target]
    in_doubt = not target.scanned and target.hull_damage + target.system_damage > 0
    return _should_tell(battle, spend) or (
        in_doubt and not has(weapon_fired(battle).tags, Tag.TRACTOR)
    )


@rule
def is_a_gamble(battle: Battle, spend: int) -> bool:
    """Whether a spend does nothing unless the target is weaker than it looks."""
    glancing = spend == Spend.EXTRA_HIT and battle.check.result.successes < 1
    needs_damage = glancing or spend in (Spend.CRITICAL_HIT, Spend.PIERCE)
    return needs_damage and not _should_tell(battle, spend)


@rule
def _helps_an_attack(battle: Battle, spend: int) -> bool:
    check, volley = battle.check, battle.volley
    ship, target = battle.ships[volley.ship], battle.ships[volley.target]
    weapon = ship.design.mounts[volley.mount]
    if spend == Spend.CRITICAL_HIT:
        return weapon.crit > 0 and _could_tell(battle, spend)
    if spend == Spend.SET_UP:
        return _attack_follows(battle)
    if spend == Spend.PIERCE:
        plated = target.design.armor > weapon.pierce and not has(weapon.tags, Tag.ARMOR_BYPASS)
        return _should_tell(battle, spend) or (plated and _could_tell(battle, spend))
    if spend == Spend.EXTRA_HIT:
        if check.result.successes < 1:
            scatters = has(weapon.tags, Tag.SCATTER) and check.extra_hits == 0
            return scatters and _could_tell(battle, spend)
        return check.extra_hits < volley.linked + AUTO_FIRE_HITS * volley.auto_fire
    if spend == Spend.BLAST:
        return weapon.blast > 0 and _has_company(battle, volley.target)
    if spend == Spend.SCORCH:
        return has(weapon.tags, Tag.SCORCH)
    if spend == Spend.FORCED_DRIFT:
        light = target.design.scale <= ship.design.scale
        return has(weapon.tags, Tag.FORCED_DRIFT) and light and not target.drifting
    if volley.in_flight:  # the rest befall the weapon, which this ordnance has long left
        return False
    if spend == Spend.QUICK_RELOAD:
        return ship.mounts[volley.mount].reloading > 0
    if spend == Spend.WEAPON_HEAT and volley.cooled:
        return False
    if spend in (Spend.SPOILED_AIM, Spend.WEAPON_HEAT):
        return not (has(check.bought, Spend.SPOILED_AIM) or has(check.bought, Spend.WEAPON_HEAT))
    if spend == Spend.RUN_DRY:
        return weapon.ammo > 0 and not has(check.bought, Spend.MISFIRE)
    if spend == Spend.MISFIRE:
        return not has(check.bought, Spend.RUN_DRY)
    return not has(check.bought, Spend.MISFIRE)
