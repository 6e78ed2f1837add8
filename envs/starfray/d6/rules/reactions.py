"""Dodges and shields, which a ship takes out of turn when it is attacked."""

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.names import NOBODY, Side
from starfray.core.orders import offer
from starfray.core.sides import fill
from starfray.d6.actions import Order
from starfray.d6.rules.aiming import spoil_aims
from starfray.d6.rules.contacts import tell
from starfray.d6.rules.dice import SCALE_DICE, number_for, roll_code, roll_plain, size_advantage
from starfray.d6.rules.difficulty import needs_roll
from starfray.d6.rules.geometry import arc_toward, room_ahead
from starfray.d6.rules.systems import (
    can_act,
    is_adrift,
    must_move,
    piloting,
    seat_for,
    shield_pips,
    shortest_move,
    skill_dice,
    station_of,
)
from starfray.d6.rules.terrain import terrain_ahead
from starfray.d6.state import ARCS, Battle, Ship
from starfray.d6.vocabulary import (
    Cover,
    Decision,
    Dodge,
    Event,
    Kind,
    Level,
    Roll,
    Skill,
    Speed,
    Station,
    Step,
)
from starfray.jit.machine import count_bits

COVERS = len(Cover)


@rule
def is_surprised(battle: Battle, ship: Ship) -> bool:
    return (
        battle.ambush and battle.round == 1 and battle.pass_number == 1 and ship.side == Side.BLUE
    )


@rule
def _can_react(ship: Ship, skill: int, seat: int) -> bool:
    added = int(ship.this_round.unused[seat] == 0)
    return can_act(ship, seat) and skill_dice(ship, skill, seat, added) > 0


@rule
def can_dodge(ship: Ship) -> bool:
    if ship.this_round.dodge != Dodge.NONE or ship.held_by != NOBODY or is_adrift(ship):
        return False
    return _can_react(ship, Skill.PILOTING, Station.PILOT)


@rule
def is_fit_to_dodge_fully(ship: Ship) -> bool:
    """The only move that is no action is a cautious one, to which a cruising ship may slow."""
    if ship.this_round.actions[Station.PILOT] > 0 or ship.dodged_fully:
        return False
    return must_move(ship) and ship.speed <= Speed.CRUISING and can_dodge(ship)


@rule
def can_dodge_fully(battle: Battle, slot: int) -> bool:
    ship = battle.ships[slot]
    if not is_fit_to_dodge_fully(ship):
        return False
    length = shortest_move(ship, Speed.CAUTIOUS)
    if room_ahead(battle, ship, ship.heading, length) < length:
        return False
    return not needs_roll(terrain_ahead(battle, slot, ship.heading, length), Speed.CAUTIOUS, 0)


@rule
def can_set_shields(ship: Ship) -> bool:
    if ship.this_round.shields_tried or shield_pips(ship) == 0:
        return False
    return _can_react(ship, Skill.SHIELDS, seat_for(ship, Station.SHIELDS))


@rule
def is_stopped_by_shields(kind: int) -> bool:
    return kind in (Kind.LASER, Kind.MISSILE)


@rule
def invite_reactions(battle: Battle, slot: int, target: int, weapon: int) -> None:
    """Announce a shot or, with NOBODY for the weapon, a ram."""
    attack, other = battle.attack, battle.ships[target]
    attack.ship, attack.target, attack.weapon = slot, target, weapon
    spoil_aims(other)
    if can_dodge(other) and not is_surprised(battle, other):
        ask(battle, Decision.DODGE, target, Station.PILOT, slot)
    if weapon == NOBODY or not can_set_shields(other):
        return
    if is_stopped_by_shields(battle.ships[slot].design.weapons[weapon].kind):
        ask(battle, Decision.SHIELDS, target, seat_for(other, Station.SHIELDS), slot)


@rule
def offer_dodges(battle: Battle, slot: int) -> None:
    offer(battle, Order.PASS)
    offer(battle, Order.DODGE)
    if can_dodge_fully(battle, slot):
        offer(battle, Order.FULL_DODGE)


@rule
def offer_covers(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    offer(battle, Order.PASS)
    if can_set_shields(ship):  # a lone pilot's dodge may have ruled it out
        offer(battle, Order.DIVIDE_SHIELDS)
        for cover in range(COVERS):
            if count_bits(cover) < shield_pips(ship):
                offer(battle, Order.SHIELDS + cover)


@rule
def ask_for_payment(battle: Battle, slot: int, skill: int, seat: int) -> None:
    if battle.ships[slot].this_round.unused[seat] == 0:
        pay(battle, slot, seat, Order.PASS)
    else:
        ask(battle, Decision.PAY, slot, station_of(seat), NOBODY, skill, seat)


@rule
def offer_payments(battle: Battle, slot: int, skill: int, seat: int) -> None:
    offer(battle, Order.GIVE_UP_ACTION)
    if skill_dice(battle.ships[slot], skill, seat, 1) > 0:
        offer(battle, Order.PASS)


@rule
def pay(battle: Battle, slot: int, seat: int, order: int) -> None:
    if order == Order.GIVE_UP_ACTION:
        battle.ships[slot].this_round.unused[seat] -= 1
    else:
        battle.ships[slot].this_round.actions[seat] += 1


@rule
def start_dodge(battle: Battle, slot: int, dodge: int) -> None:
    ask_for_payment(battle, slot, Skill.PILOTING, Station.PILOT)
    then(battle, Step.DODGE, slot, NOBODY, dodge)


@rule
def roll_dodge(battle: Battle, slot: int, dodge: int) -> None:
    ship = battle.ships[slot]
    now = ship.this_round
    dice, pips = piloting(ship)
    now.dodge, now.dodge_total = dodge, roll_code(battle, Roll.DODGE, slot, dice, pips)
    tell(battle, Event.DODGES, slot, NOBODY, dodge, now.dodge_total)
    if dodge == Dodge.FULL:
        ship.speed, now.speed_chosen = min(ship.speed, Speed.CAUTIOUS), True


@rule
def dodged(ship: Ship, scale: int, difficulty: int) -> int:
    """What the ship's dodge, so far as it has been rolled, makes of an attack's difficulty."""
    now = ship.this_round
    if now.dodge == Dodge.NONE:
        return difficulty
    total = now.dodge_total + (now.dodge_scale if size_advantage(scale, ship.design.scale) else 0)
    return total + difficulty if now.dodge == Dodge.FULL else total


@rule
def dodge_against(battle: Battle, slot: int, scale: int, difficulty: int) -> int:
    """The same, after rolling the bonus for scale if this is the first attack to call for it."""
    ship = battle.ships[slot]
    unrolled = ship.this_round.dodge != Dodge.NONE and ship.this_round.dodge_scale == 0
    if unrolled and size_advantage(scale, ship.design.scale):
        ship.this_round.dodge_scale = roll_plain(battle, Roll.DODGE_SCALE, slot, SCALE_DICE)
    return dodged(ship, scale, difficulty)


@rule
def start_shields(battle: Battle, slot: int, attacker: int, cover: int) -> None:
    ask_for_payment(battle, slot, Skill.SHIELDS, seat_for(battle.ships[slot], Station.SHIELDS))
    then(battle, Step.SHIELDS, slot, attacker, cover)


@rule
def shield_difficulty(battle: Battle, ship: Ship, arcs: int) -> int:
    return number_for(battle, Level.VERY_EASY + arcs) + ship.design.short_handed


@rule
def _try_shields(battle: Battle, slot: int, arcs: int) -> bool:
    ship = battle.ships[slot]
    ship.this_round.shields_tried = True
    dice = skill_dice(ship, Skill.SHIELDS, seat_for(ship, Station.SHIELDS))
    difficulty, pips = shield_difficulty(battle, ship, arcs), ship.design.skills[Skill.SHIELDS].pips
    if roll_code(battle, Roll.SHIELDS, slot, dice, pips) < difficulty:
        tell(battle, Event.SHIELDS_FAIL, slot, NOBODY, difficulty)
        return False
    tell(battle, Event.SHIELDS_SET, slot, NOBODY, arcs)
    return True


@rule
def roll_shields(battle: Battle, slot: int, attacker: int, cover: int) -> None:
    """The pips are shared evenly, and any over go to the arc under attack."""
    ship, arcs = battle.ships[slot], 1 + count_bits(cover)
    if not _try_shields(battle, slot, arcs):
        return
    threatened, share = arc_toward(ship, battle.ships[attacker]), shield_pips(ship) // arcs
    ship.this_round.cover[threatened] = shield_pips(ship) - share * (arcs - 1)
    for step in range(1, ARCS):
        if cover >> (step - 1) & 1:
            ship.this_round.cover[(threatened + step) % ARCS] = share


@rule
def ask_for_pip(battle: Battle, slot: int, attacker: int) -> None:
    ask(battle, Decision.SHARE, slot, seat_for(battle.ships[slot], Station.SHIELDS), attacker)


@rule
def offer_pips(battle: Battle) -> None:
    for arc in range(ARCS):
        offer(battle, Order.PIP + arc)


@rule
def place_pip(battle: Battle, slot: int, attacker: int, arc: int) -> None:
    ship = battle.ships[slot]
    ship.this_round.cover[arc] += 1
    if _pips_placed(ship) < shield_pips(ship):
        ask_for_pip(battle, slot, attacker)
    else:
        ask_for_payment(battle, slot, Skill.SHIELDS, seat_for(ship, Station.SHIELDS))
        then(battle, Step.DIVIDED, slot)


@rule
def roll_divided_shields(battle: Battle, slot: int) -> None:
    cover, arcs = battle.ships[slot].this_round.cover, 0
    for arc in range(ARCS):
        arcs += cover[arc] > 0
    if not _try_shields(battle, slot, arcs):
        fill(cover, 0)


@rule
def _pips_placed(ship: Ship) -> int:
    placed = 0
    for arc in range(ARCS):
        placed += ship.this_round.cover[arc]
    return placed


@rule
def cover_on(ship: Ship, arc: int) -> int:
    """In pips. Shields lost since they were set thin every arc alike."""
    cover = ship.this_round.cover
    if cover[arc] == 0:
        return 0
    spread = _pips_placed(ship)
    return cover[arc] * min(shield_pips(ship), spread) // spread
