"""Scripted tactics. Each scores the legal actions, with a pass worth 0, and takes the best."""

from starfray.core.compiler import rule
from starfray.core.dice import advanced, below
from starfray.core.names import NOBODY, Side
from starfray.core.objectives import is_named
from starfray.core.orders import count_legal, nth_legal
from starfray.core.packing import has
from starfray.drifters.actions import ORDER_OF, Order
from starfray.drifters.designs import MAX_SALVO
from starfray.drifters.rules.chases import must_escape
from starfray.drifters.rules.combat.weapons import listed_damage
from starfray.drifters.rules.crew import census, in_zone, is_boarded
from starfray.drifters.rules.flow import ship_named
from starfray.drifters.rules.space import band_from, nearest_to
from starfray.drifters.rules.spends.spending import default_spend
from starfray.drifters.rules.stations.ai import free_channels
from starfray.drifters.rules.stations.engineering import critical_named
from starfray.drifters.rules.stations.gunnery import fires_a_weapon
from starfray.drifters.rules.systems import dissipation, out_of_control, works
from starfray.drifters.state import Battle, Ship
from starfray.drifters.tactics.flying import helm_appeal, wants_to_board
from starfray.drifters.tactics.odds import weight_of
from starfray.drifters.vocabulary import (
    GRID,
    Band,
    Critical,
    Donor,
    Door,
    Function,
    Goal,
    Hazard,
    Package,
    Post,
    System,
    Tactic,
    Tag,
    Zone,
)
from starfray.drifters.vocabulary.agenda import Decision
from starfray.drifters.vocabulary.rolls import Roll
from starfray.drifters.vocabulary.spends import EFFECT_OF, Effect


@rule
def tactic(battle: Battle, which: int, luck: int) -> int:
    best, most = 0, 0.0
    giving_up = count_legal(battle, False) == 0
    for index in range(count_legal(battle, giving_up)):
        action, luck = nth_legal(battle, index, giving_up), advanced(luck)
        appeal = _appeal(battle, which, action) + below(luck, 100) / 10_000
        if index == 0 or appeal > most:
            best, most = action, appeal
    return best


@rule
def _appeal(battle: Battle, which: int, action: int) -> float:
    decision, slot, order = battle.task.decision, battle.task.ship, ORDER_OF[action]
    if order == Order.PASS:
        return 0.0
    if order == Order.SPEND:
        return _spend_appeal(battle, which, action - order)
    if order >= Order.UNASSISTED:
        return _option_appeal(battle, slot, order, action - order)
    if decision == Decision.RESTORE:
        return 2.0 if critical_named(order) == Critical.PEELED_BELT else 1.0
    if decision == Decision.REACTION_MODE:
        return 1.0 if order == Order.OVERCHARGE else -1.0
    steering = order <= Order.CHASE or Order.BRING <= order <= Order.DENY
    if steering or Order.CLOSER <= order <= Order.SLEW_STARBOARD:
        return helm_appeal(battle, which, action)
    if Order.AGAINST <= order <= Order.THIS_SHIP:
        return _ship_appeal(battle, slot, ship_named(battle, slot, action))
    if order == Order.RELOAD:
        return _reload_appeal(battle, battle.ships[slot])
    if order < Order.RELOAD:
        return _gunnery_appeal(battle, which, slot, order)
    if order <= Order.SECURITY:
        return _engineering_appeal(battle, which, slot, order)
    if order <= Order.RECOVER:
        return _crew_appeal(battle, which, slot, order)
    if order <= Order.RETURN:
        return _personal_appeal(battle, which, slot, order, action - order)
    if decision in (
        Decision.DETAIL,
        Decision.PINPOINT,
        Decision.DONOR,
        Decision.KNOCK_OUT,
        Decision.MEND,
    ):
        return _detail_appeal(battle, slot, order, action - order)
    return 1.0


@rule
def _option_appeal(battle: Battle, slot: int, order: int, choice: int) -> float:
    """The AI serves the guns first. The heaviest hit is stopped."""
    if order == Order.ASSISTED:
        ship, firing = battle.ships[slot], fires_a_weapon(battle.order.order)
        wanted = battle.turn.can_fire and free_channels(ship, Package.FIRE_CONTROL) > 0
        return 1.0 if firing or not wanted else -1.0
    if order == Order.STOP_HIT:
        return float(MAX_SALVO - choice)
    return 0.0 if order == Order.UNASSISTED else -1.0


@rule
def _reload_appeal(battle: Battle, ship: Ship) -> float:
    """Better than idling. The last round of Slow-Firing passes of itself."""
    for mount in range(ship.design.mount_count):
        if ship.mounts[mount].jammed or ship.mounts[mount].reloading > 1:
            return 1.5 if battle.turn.post != Post.HELM else 0.3
    return -1.0


@rule
def _endangers_the_prize(battle: Battle, effect: int) -> bool:
    """Whether red would spend to hurt the hull of the ship that it must take."""
    check, prize = battle.check, battle.first_slot[Side.BLUE]
    if battle.terms.goal != Goal.CAPTURE or battle.ships[battle.task.ship].side != Side.RED:
        return False
    if check.roll == Roll.ATTACK and check.target == prize:
        return effect in (Effect.CRITICAL_HIT, Effect.PIERCE, Effect.EXTRA_HIT)
    return check.ship == prize and effect == Effect.SCRAPE


@rule
def _spend_appeal(battle: Battle, which: int, effect: int) -> float:
    if effect in (Effect.TURN_PORT, Effect.TURN_STARBOARD):
        slew = Order.SLEW_PORT if effect == Effect.TURN_PORT else Order.SLEW_STARBOARD
        return helm_appeal(battle, which, slew)
    if effect == Effect.BLAST or _endangers_the_prize(battle, effect):
        return -1.0
    if effect == Effect.EXTRA_HIT:
        return 3.0
    spend = default_spend(battle, effect >= Effect.HEAT)
    return 2.0 if spend != NOBODY and EFFECT_OF[spend] == effect else 1.0


@rule
def _ship_appeal(battle: Battle, slot: int, other: int) -> float:
    """Craft and allies by size; an enemy to move against by nearness, and to shoot by frailty."""
    target, order = battle.ships[other], battle.order.order
    if battle.task.decision == Decision.STRAY_FIRE:
        return 1.0 + target.hull_damage / target.design.hull_points
    if target.side == battle.ships[slot].side:
        return -9.0 if order == Order.ADVANCE else 1.0 + target.design.scale
    if target.hidden or is_named(battle, other):
        return 9.0
    nearness = 6.0 - band_from(battle.turn.pose, target)
    if order <= Order.CHASE or battle.order.post < Post.MOUNT_0:
        return nearness + (other == nearest_to(battle, slot, battle.turn.pose))
    weapon = battle.ships[slot].design.mounts[battle.order.post - Post.MOUNT_0]
    left = target.design.hull_points - target.hull_damage
    small = max(battle.ships[slot].design.scale - target.design.scale - 1, 0)
    return (
        nearness / 10 + 10 * weight_of(weapon, target) / (left + 10) / (1 + small) - target.stowed
    )


@rule
def _gunnery_appeal(battle: Battle, which: int, slot: int, order: int) -> float:
    ship, turn = battle.ships[slot], battle.turn
    if order == Order.LOCK_ON:
        return 2.0
    if order == Order.HOLD_MISSILE:
        return -1.0
    if order in (Order.AUTO_FIRE, Order.OVERCHARGE):
        return 6.0 if order == Order.OVERCHARGE or which == Tactic.DUELIST else -1.0
    weapon = ship.design.mounts[turn.post - Post.MOUNT_0]
    nearest = nearest_to(battle, slot, turn.pose)
    if nearest == NOBODY:
        return 1.0
    target = battle.ships[nearest]
    spare_it = battle.terms.goal == Goal.CAPTURE and ship.side == 0
    if (spare_it and out_of_control(target)) or (
        target.side != ship.side and is_boarded(battle, nearest)
    ):
        return -1.0
    if which != Tactic.BRAWLER and ship.heat >= ship.design.heat_threshold + dissipation(ship):
        return -1.0
    if has(weapon.tags, Tag.CARRIES_BOARDERS) and not wants_to_board(battle, which, slot, nearest):
        return -1.0
    if order == Order.TARGET_SYSTEM:
        free = band_from(turn.pose, target) >= Band.LONG or weight_of(weapon, target) < 1
        return 5.0 if free or spare_it or which == Tactic.SKIRMISHER else 1.0
    return 4.0 if order == Order.FIRE else -1.0


@rule
def _engineering_appeal(battle: Battle, which: int, slot: int, order: int) -> float:
    ship, turn = battle.ships[slot], battle.turn
    heat = (ship.heat + turn.heat) / ship.design.heat_threshold
    if order == Order.REPAIR:
        marked = 0
        for marks in ship.marks:
            marked += marks
        return 9.0 if not works(ship, System.HELM) else 2.0 + min(marked, 3)
    if order == Order.DAMAGE_CONTROL:
        return 6.0
    if order == Order.REPAIR_CRITICAL:
        return 3.0
    if order in (Order.VENT_HEAT, Order.MANAGE_HEAT):
        return 8 * heat + 0.1 + (0.2 if order == Order.VENT_HEAT and ship.heat > 1 else 0.0)
    if order in (Order.SEAL, Order.SECURITY):
        return 7.0 if order == Order.SECURITY else 6.5
    if heat > 0.6 and which != Tactic.BRAWLER:
        return -1.0
    if order == Order.BOOST_WEAPONS:
        return 4.5
    if order == Order.BOOST_DRIVES:
        closing = turn.moved_against != NOBODY and not turn.can_fire
        return 7.0 if ship.chase.against != NOBODY else 2.0 if closing else -1.0
    if order in (Order.OVERLOAD, Order.BOOST_SCREENS):
        return 2.5 if heat < 0.3 else -1.0
    return -1.0


@rule
def _crew_appeal(battle: Battle, which: int, slot: int, order: int) -> float:
    ship, turn = battle.ships[slot], battle.turn
    if order == Order.TAKE_STATION:
        spare = ship.crew[turn.person].post == NOBODY and which != Tactic.BOARDER
        return 5.5 if turn.post == Post.HELM else 0.5 if spare else -1.0
    if order == Order.LEAVE_STATION:
        nearest = nearest_to(battle, slot, turn.pose)
        going = ship.fitted_collar and wants_to_board(battle, which, slot, nearest)
        return 8.0 if going and turn.post > Post.HELM and not is_boarded(battle, slot) else -1.0
    if order in (Order.TARGET_LOCK, Order.LAUNCH, Order.PLOT, Order.TRIAGE, Order.DIRECT_FOCUS):
        return 4.0
    if order == Order.JAM:
        return 5.0 if ship.chase.against != NOBODY else 3.0
    if order == Order.OVERRIDE:
        return 5.0 if turn.can_fire or must_escape(battle, slot) else -1.0
    if order == Order.SCAN and nearest_to(battle, slot, turn.pose) == NOBODY:
        return 4.0
    if order in (Order.SCAN, Order.COORDINATE, Order.BREAK_LOCK, Order.COUNTER_JAM):
        return 2.0
    if order == Order.GHOST:
        return -1.0 if turn.can_fire else 4.5 if which == Tactic.DUELIST else 2.5
    unwanted = order in (Order.RECOVER, Order.REDIRECT_AI, Order.SILENCE, Order.STAND_IN)
    return -1.0 if unwanted else 1.0


@rule
def _personal_appeal(battle: Battle, which: int, slot: int, order: int, zone: int) -> float:
    ship = battle.ships[slot]
    member = ship.crew[battle.turn.person]
    vessel = battle.ships[member.aboard]
    attacking = vessel.side != ship.side
    if order == Order.SHOOT:
        return 6.0
    if member.this_round.maneuvers > 0 and order <= Order.TAKE_COVER and member.this_round.acted:
        return -1.0
    if order == Order.FORCE_DOOR:
        return 5.0 if attacking else -1.0
    eager = wants_to_board(battle, which, slot, nearest_to(battle, slot, ship.pose))
    if order in (Order.CROSS, Order.SPACEWALK):
        going = not attacking and eager and not is_boarded(battle, slot)
        return -1.0 if not going else 4.0 if order == Order.CROSS else 1.0
    if order == Order.WALK:
        if not attacking:
            return 1.0 if member.zone == Zone.COLLAR else -1.0
        party = census(battle, member.aboard, ship.side)
        if member.zone >= Zone.BRIDGE:
            other = Zone.BRIDGE + Zone.ENGINEERING - member.zone
            return 1.0 if in_zone(party, member.zone) > 1 and in_zone(party, other) == 0 else -1.0
        held = in_zone(party, zone) if zone >= Zone.BRIDGE else 0
        return 3.0 / (1 + held) if zone > member.zone else -1.0
    if order == Order.RETURN:
        return -1.0 if eager and ship.docked_with != NOBODY else 2.0
    return 0.5 if order == Order.TAKE_COVER and vessel.doors[Zone.HATCH] == Door.OPEN else 0.1


@rule
def _detail_appeal(battle: Battle, slot: int, kind: int, choice: int) -> float:
    ship, order = battle.ships[slot], battle.order.order
    if kind == Order.SYSTEM:
        pinpoint = battle.task.decision == Decision.PINPOINT
        if pinpoint or order == Order.TARGET_SYSTEM:
            target = battle.ships[battle.volley.target if pinpoint else battle.order.target]
            return _system_appeal(battle, target.design.mount_count, choice)
        if order == Order.REPAIR:
            return 0.5 if choice == GRID else ship.marks[choice] + (choice <= System.HELM) / 2
        if System.MOUNT_0 <= choice < System.BAY_0:
            return 1.0 + listed_damage(ship.design.mounts[choice - System.MOUNT_0])
    elif kind == Order.CREW:
        if order in (Order.SHOOT, Order.SECURITY):
            return 1.0 + battle.ships[battle.order.target].crew[choice].wounds
        post = ship.crew[choice].post
        if order == Order.TAKE_STATION:
            return 3.0 if choice == battle.turn.person else 2.0 if post == NOBODY else 1.0
        if post >= Post.MOUNT_0:
            return 3.0 + listed_damage(ship.design.mounts[post - Post.MOUNT_0]) / 10
        return 4.0 if post == Post.HELM and ship.chase.against != NOBODY else 1.0
    elif kind == Order.FUNCTION:
        return 2.0 if choice == (Function.NAVIGATION if ship.chase.against >= 0 else 0) else 1.0
    elif kind == Order.HAZARD:
        return 2.0 if choice in (Hazard.FIRE, Hazard.CASCADE) else 1.0
    elif kind == Order.DRAW_FROM:
        return 0.0 if choice == Donor.WEAPONS else 2.0 if choice == Donor.ENGINE else 1.0
    elif kind == Order.KNOCK_OUT:
        return 1.0 + battle.lines[battle.task.amount].ships[choice].damage
    return 1.0


@rule
def _system_appeal(battle: Battle, mounts: int, system: int) -> float:
    """The engine of a ship in a chase, and otherwise its first gun."""
    if battle.terms.goal == Goal.ESCAPE and system == System.ENGINE:
        return 3.0
    return 2.0 if system == (System.MOUNT_0 if mounts else System.HELM) else 1.0
