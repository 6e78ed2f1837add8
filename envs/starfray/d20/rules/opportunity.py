"""Threatened squares, and the attacks of opportunity that point defense makes into them."""

from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.sides import enemy_slots, number_in_side
from starfray.d20.actions import Order
from starfray.d20.rules.attacks import feel_weapon, intercepts, lands, offer_members
from starfray.d20.rules.cloaks import give_away, is_hidden
from starfray.d20.rules.crew import has_gunners
from starfray.d20.rules.damage import hurt, roll_tenfold
from starfray.d20.rules.defense import concealment, guarded_defense
from starfray.d20.rules.grid import distance
from starfray.d20.rules.holds import are_latched, holds_ready
from starfray.d20.rules.initiative import is_unaware
from starfray.d20.rules.weapons import FIELD, targeting
from starfray.d20.state import Battle, Ship
from starfray.d20.vocabulary import Decision, Ending, Event, Station
from starfray.d20.vocabulary.equipment import System


@rule
def threatens(battle: Battle, slot: int, other: int) -> bool:
    """Whether the ship could take an attack of opportunity on the other, where it now lies."""
    ship, target = battle.ships[slot], battle.ships[other]
    if ship.took_opportunity or not ship.working[System.POINT_DEFENSE]:
        return False
    if distance(ship, target) > 1 or not target.in_play:
        return False
    alert = not (is_hidden(battle, other) or is_unaware(battle, slot))
    return alert and intercepts(ship) and has_gunners(ship) and not are_latched(battle, slot, other)


@rule
def is_threatened(battle: Battle, slot: int) -> bool:
    """As far as the ship knows."""
    for other in enemy_slots(battle, slot):
        if threatens(battle, other, slot) and not is_hidden(battle, other):
            return True
    return False


@rule
def provoke(battle: Battle, slot: int) -> bool:
    """Give each enemy that threatens the ship its chance: within one move, only once."""
    flight, any_asked = battle.flight, False
    for other in enemy_slots(battle, slot):
        if not threatens(battle, other, slot):
            continue
        if flight.ship == slot:
            if flight.provoked[number_in_side(battle, other)]:
                continue
            flight.provoked[number_in_side(battle, other)] = True
        ask(battle, Decision.OPPORTUNITY, other, Station.GUNNER, slot)
        any_asked = True
    return any_asked


@rule
def offer_opportunity(battle: Battle, slot: int, other: int) -> None:
    offer(battle, Order.PASS)
    if threatens(battle, slot, other):
        offer(battle, Order.POINT_DEFENSE)
        for action in (Order.GRAPPLE, Order.TRACTOR):
            if holds_ready(battle, slot) >> action & 1:
                offer(battle, action)


@rule
def point_defense_bonus(ship: Ship, target: Ship) -> int:
    """Neither the gunner nor the ship's size counts."""
    bonus = ship.design.extra_point_defense + (0 if target.decoy else targeting(ship))
    return bonus + FIELD if target.working[System.MAGNETIC_FIELD] else bonus


@rule
def point_defense_dice(ship: Ship) -> int:
    return ship.design.type + 1 + ship.design.extra_point_defense_dice


@rule
def fire_point_defense(battle: Battle, slot: int, other: int) -> None:
    ship, target = battle.ships[slot], battle.ships[other]
    defense = guarded_defense(battle, other, slot, 0, 0)
    give_away(battle, slot)
    emit(battle, Event.POINT_DEFENSE, slot, other, defense)
    ship.feinted = NOBODY
    bonus = point_defense_bonus(ship, target)
    if not lands(battle, slot, bonus, defense, concealment(battle, slot, other)):
        return
    # Each craft of a wing takes what its hardness stops, which leaves the least to divide.
    damage = roll_tenfold(battle, slot, point_defense_dice(ship), 12)
    damage -= target.members * target.design.ballistic_hardness
    feel_weapon(battle, other, NOBODY)
    if target.members > 1 and damage > 0:
        ask(battle, Decision.DIVIDE, other, Station.CAPTAIN, slot, damage)
    else:
        hurt(battle, other, 0, damage, Ending.POINT_DEFENSE)


@rule
def offer_division(battle: Battle, slot: int, damage: int) -> None:
    wing = battle.ships[slot]
    offer(battle, Order.PASS)
    offer_members(battle, wing, False)
    for member in range(wing.members):
        if 1 < wing.hit_points[member] <= damage:
            offer(battle, Order.ABSORB + member)


@rule
def absorb(battle: Battle, slot: int, other: int, member: int, damage: int) -> None:
    """One craft takes all but its last hit point, and the rest is still to be divided."""
    borne = battle.ships[slot].hit_points[member] - 1
    hurt(battle, slot, member, borne, Ending.POINT_DEFENSE)
    ask(battle, Decision.DIVIDE, slot, Station.CAPTAIN, other, damage - borne)


@rule
def share_evenly(battle: Battle, slot: int, damage: int) -> None:
    for member in range(battle.ships[slot].members - 1, -1, -1):
        share = (damage + member) // (member + 1)
        hurt(battle, slot, member, share, Ending.POINT_DEFENSE)
        damage -= share
