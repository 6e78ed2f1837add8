"""The orders of someone away from the stations."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.drifters.actions import Order
from starfray.drifters.rules.boarding.deck import ZONES, zones_between
from starfray.drifters.rules.boarding.fighting import is_at_collar, old_seat
from starfray.drifters.rules.crew import can_act, can_maneuver, is_boarded, is_up
from starfray.drifters.rules.space import is_engaged
from starfray.drifters.rules.turn.offering import offer_aimed, offer_detailed, offer_if
from starfray.drifters.state import Battle
from starfray.drifters.vocabulary import Zone


@rule
def offer_personal_orders(battle: Battle, slot: int) -> None:
    ship, person = battle.ships[slot], battle.turn.person
    member = ship.crew[person]
    offer(battle, Order.PASS)
    if not is_up(ship, person) or member.post != NOBODY:
        return
    vessel, home = battle.ships[member.aboard], member.aboard == slot
    contested = vessel.side != ship.side or is_boarded(battle, member.aboard)
    roaming = contested or vessel.docked_with != NOBODY or member.zone == Zone.COLLAR
    if can_maneuver(member):
        for zone in range(ZONES):
            to_the_hatch = Zone.HATCH <= zone < member.zone
            if (roaming or to_the_hatch) and zones_between(vessel, member.zone, zone) == 1:
                offer(battle, Order.WALK + zone)
        offer_if(battle, Order.CROSS, is_at_collar(battle, member))
        offer_if(battle, Order.TAKE_COVER, contested and not member.in_cover)
    if can_act(member):
        offer_aimed(battle, slot, Order.SHOOT, contested)
        offer_aimed(battle, slot, Order.HELP)
        offer_detailed(battle, slot, Order.FORCE_DOOR, roaming)
        outside = home and member.zone == Zone.HATCH
        offer_if(battle, Order.SPACEWALK, outside and is_engaged(battle, slot, ship.pose))
        offer_detailed(battle, slot, Order.RELOAD, home and member.zone != Zone.COLLAR)
        offer_if(battle, Order.RETURN, home and old_seat(ship, person) != NOBODY)
