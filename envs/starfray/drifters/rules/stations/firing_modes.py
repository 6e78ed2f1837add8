"""How a weapon is set before it fires, in its ship's turn or for a reaction shot."""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.orders import offer
from starfray.core.packing import has
from starfray.drifters.actions import Order
from starfray.drifters.rules.combat.weapons import full_salvo, linked_rating, powered_rating
from starfray.drifters.rules.crew import holder
from starfray.drifters.rules.spends.uses import can_react, reacting_post
from starfray.drifters.rules.stations.gunnery import discharge, overcharge
from starfray.drifters.state import Battle, Ship, Turn
from starfray.drifters.vocabulary import Station, System, Tag, Talent
from starfray.drifters.vocabulary.agenda import Decision, Step
from starfray.drifters.vocabulary.rolls import Roll
from starfray.drifters.vocabulary.spends import Spend


@rule
def is_a_mode(order: int) -> bool:
    return order in (Order.AUTO_FIRE, Order.OVERCHARGE, Order.HOLD_MISSILE, Order.HOLD_GUN)


@rule
def clear_modes(turn: Turn) -> None:
    turn.auto_fire = turn.overcharge = False
    turn.held_back = turn.guns_held = 0


@rule
def set_mode(turn: Turn, order: int) -> None:
    turn.auto_fire = turn.auto_fire or order == Order.AUTO_FIRE
    turn.overcharge = turn.overcharge or order == Order.OVERCHARGE
    turn.held_back += order == Order.HOLD_MISSILE
    turn.guns_held += order == Order.HOLD_GUN


@rule
def offer_modes(battle: Battle, ship: Ship, mount: int, person: int, linked: int) -> None:
    """`linked` is the steps of Linked whose Power could be put to another use."""
    turn = battle.turn
    if has(ship.design.mounts[mount].tags, Tag.AUTO_FIRE) and not turn.auto_fire:
        offer(battle, Order.AUTO_FIRE)
    if full_salvo(ship, mount) - turn.held_back > 1:
        offer(battle, Order.HOLD_MISSILE)
    if linked > turn.guns_held:
        offer(battle, Order.HOLD_GUN)
    spent = turn.overcharge or ship.crew[person].has_overcharged
    if has(ship.design.crew[person].talents, Talent.OVERCHARGE) and not spent:
        offer(battle, Order.OVERCHARGE)


@rule
def offer_reactions(battle: Battle, slot: int, runner: int) -> None:
    """One enemy of a ship that Disengages may fire one manned weapon at it."""
    ship = battle.ships[slot]
    if has(battle.check.bought, Spend.REACTION_SHOT) and battle.check.roll == Roll.DISENGAGE:
        offer(battle, Order.PASS)
        for mount in range(ship.design.mount_count):
            if can_react(battle, slot, mount, runner):
                offer(battle, Order.SYSTEM + System.MOUNT_0 + mount)


@rule
def ready_reaction(battle: Battle, slot: int, mount: int, runner: int) -> None:
    clear_modes(battle.turn)  # the runner has declared all that it will
    ask(battle, Decision.REACTION_MODE, slot, Station.GUNNERY, runner, mount)
    then(battle, Step.REACT, slot, runner, mount)


@rule
def offer_reaction_modes(battle: Battle, slot: int, mount: int) -> None:
    ship = battle.ships[slot]
    linked = powered_rating(ship, mount, linked_rating(ship, mount))
    more_to_fire = ship.waiting and ship.design.mount_count > 1
    offer(battle, Order.PASS)
    offer_modes(
        battle, ship, mount, holder(ship, reacting_post(ship, mount)), linked * more_to_fire
    )


@rule
def react(battle: Battle, slot: int, mount: int, runner: int) -> None:
    ship, turn = battle.ships[slot], battle.turn
    post = reacting_post(ship, mount)
    person, linked = holder(ship, post), powered_rating(ship, mount, linked_rating(ship, mount))
    ship.crew[person].this_round.fired = True
    shots = max(full_salvo(ship, mount) - turn.held_back, 1)
    discharge(battle, slot, person, post, mount, runner, shots, max(linked - turn.guns_held, 0))
    battle.volley.auto_fire = turn.auto_fire
    if turn.overcharge:
        overcharge(battle)
    then(battle, Step.SHOT, slot)
