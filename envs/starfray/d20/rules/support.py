"""The actions that fire no weapon: aid, feints, signals, countermeasures and self-destruction."""

from typing import Any

from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.outcomes import blame
from starfray.core.sides import all_slots, number_in_side, opposing
from starfray.d20.actions import Order
from starfray.d20.rules.cloaks import give_away, is_hidden, is_unseen, known_middle
from starfray.d20.rules.crew import check, exert, has_ally, is_blinded, nearest_enemy, wins_contest
from starfray.d20.rules.damage import catch_in_blast, drop_member, roll_tenfold, take_out
from starfray.d20.rules.defense import (
    CANCELS_SCREENS,
    LOCATES_CLOAKS,
    chaff_between,
    is_jammed,
    screening,
)
from starfray.d20.rules.grid import (
    DIRECTIONS,
    DX,
    DY,
    Body,
    distance,
    forward,
    middle,
    nearest_square,
)
from starfray.d20.rules.hazards import MINES_A_SQUARE, mines_at, side_mines, trip_mines
from starfray.d20.rules.weapons import attack_roll, best_weapon_bonus, gunnery
from starfray.d20.rules.wings import AID_DC, launch
from starfray.d20.state import Battle, Ship
from starfray.d20.vocabulary import Decision, Ending, Event, Roll, Station
from starfray.d20.vocabulary.equipment import System, Type

SCAN_DC, TRANSMIT_DC, UNMANNED_JAM_DC, BLAST_DC = 15, 10, 15, 15
STEALTH_PENALTY, CHAFF_PENALTY = -10, -5
DECOY_HIT_POINTS = 10


@rule
def aid_another(battle: Battle, slot: int, other: int, aid: int) -> None:
    ship = battle.ships[slot]
    exert(ship)
    give_away(battle, slot)
    bonus = gunnery(ship) + best_weapon_bonus(ship, distance(ship, battle.ships[other]))
    if attack_roll(battle, Roll.AID, slot, bonus, AID_DC):
        ask(battle, Decision.ALLY, slot, Station.CAPTAIN, other, aid)
    else:
        emit(battle, Event.FAILS, slot)


@rule
def give_aid(battle: Battle, slot: int, ally: int, other: int, aid: int) -> None:
    stance = battle.ships[slot].stance
    stance.aid, stance.aiding, stance.aiding_against = aid, ally, other
    emit(battle, Event.AIDS, slot, ally, aid)


@rule
def _report(battle: Battle, success: bool, event: int, slot: int, other: int = NOBODY) -> bool:
    emit(battle, event if success else Event.FAILS, slot, other if success else NOBODY)
    return success


@rule
def feint(battle: Battle, slot: int, other: int) -> None:
    won = wins_contest(battle, slot, Roll.BLUFF, other, Roll.SENSE_MOTIVE)
    if _report(battle, won, Event.FEINTS, slot, other):
        battle.ships[slot].feinted = other


@rule
def worth_scanning(ship: Ship, systems: Any, own_screen: int = 0) -> bool:
    """Every ship's figures lie open, so a scan matters only against a screen."""
    sensors = ship.design.sensor_class
    if sensors < LOCATES_CLOAKS or is_blinded(ship):
        return False
    return systems[System.CLOAKING_SCREEN] > 0 or (
        sensors >= CANCELS_SCREENS and screening(systems) + own_screen > 0
    )


@rule
def _scan_penalty(battle: Battle, slot: int, target: Body, systems: Any, hidden: bool) -> int:
    """Chaff counts only on a line whose ends are known, or the roll would tell where they lie."""
    penalty = 0
    if not (hidden or is_hidden(battle, slot)):
        penalty = CHAFF_PENALTY * chaff_between(battle, battle.ships[slot], target)
    return penalty + STEALTH_PENALTY if systems[System.STEALTH_SCREEN] else penalty


@rule
def scan(battle: Battle, slot: int, other: int) -> None:
    ship, target = battle.ships[slot], battle.ships[other]
    penalty = _scan_penalty(battle, slot, target, target.working, is_hidden(battle, other))
    found = check(battle, slot, Roll.COMPUTER_USE, SCAN_DC, penalty)
    if _report(battle, found, Event.SCANS, slot, other):
        give_away(battle, other)
        ship.stance.scanned[number_in_side(battle, other)] = True


@rule
def can_scan_mines(battle: Battle, ship: Ship) -> bool:
    if battle.mine_count > 0 and not ship.stance.scanned_mines:
        for index in side_mines(opposing(ship.side)):
            layer = battle.mines[index].layer
            if layer != NOBODY and worth_scanning(ship, battle.ships[layer].design.mine_defenses):
                return True
    return False


@rule
def scan_mines(battle: Battle, slot: int) -> None:
    """One scan takes in every screened mine, at the penalty of the hardest to find."""
    ship, penalty = battle.ships[slot], 0
    for index in side_mines(opposing(ship.side)):
        mine = battle.mines[index]
        if mine.layer == NOBODY:
            continue
        systems = battle.ships[mine.layer].design.mine_defenses
        if worth_scanning(ship, systems):
            hidden = is_unseen(battle, mine)
            penalty = min(penalty, _scan_penalty(battle, slot, mine, systems, hidden))
    found = check(battle, slot, Roll.COMPUTER_USE, SCAN_DC, penalty)
    ship.stance.scanned_mines = _report(battle, found, Event.SCANS_MINES, slot)
    for index in side_mines(opposing(ship.side)):
        battle.mines[index].located |= found and battle.mines[index].layer != NOBODY


@rule
def could_transmit(battle: Battle, slot: int) -> bool:
    """Talk is free, and tells a square. What takes a transmission is a fix that cancels screens."""
    ship = battle.ships[slot]
    able = ship.design.sensor_class >= CANCELS_SCREENS and ship.working[System.COMMS] > 0
    return able and has_ally(battle, slot) and not is_jammed(battle, slot)


@rule
def transmit(battle: Battle, slot: int) -> None:
    sent = check(battle, slot, Roll.COMPUTER_USE, TRANSMIT_DC)
    battle.ships[slot].stance.transmitting = _report(battle, sent, Event.TRANSMITS, slot)


@rule
def jam(battle: Battle, slot: int, other: int) -> None:
    if battle.ships[other].crew > 0:
        won = wins_contest(battle, slot, Roll.COMPUTER_USE, other, Roll.COMPUTER_USE)
    else:
        won = check(battle, slot, Roll.COMPUTER_USE, UNMANNED_JAM_DC)
    if _report(battle, won, Event.JAMS, slot, other):
        battle.ships[slot].stance.jamming = other


@rule
def own_square(battle: Battle, slot: int, direction: int) -> tuple[int, int]:
    """The ship's square in a direction from its middle or, for NOBODY, nearest the enemy."""
    ship = battle.ships[slot]
    if direction == NOBODY:
        return nearest_square(ship, known_middle(battle, nearest_enemy(battle, slot)))
    (x, y), out = middle(ship), forward(ship) * ship.space
    return nearest_square(ship, (x + DX[direction] * out, y + DY[direction] * out))


@rule
def offer_squares(battle: Battle, slot: int, for_a_mine: bool) -> None:
    for direction in range(NOBODY, DIRECTIONS):
        x, y = own_square(battle, slot, direction)
        if not for_a_mine or mines_at(battle, battle.ships[slot].side, x, y) < MINES_A_SQUARE:
            offer(battle, Order.PASS if direction == NOBODY else Order.STEP + direction)


@rule
def deploy_chaff(battle: Battle, slot: int, direction: int) -> None:
    ship = battle.ships[slot]
    stance = ship.stance
    ship.chaff -= 1
    stance.chaff = True
    stance.chaff_x, stance.chaff_y = own_square(battle, slot, direction)
    emit(battle, Event.CHAFF, slot, NOBODY, stance.chaff_x, stance.chaff_y)


@rule
def offer_sorties(battle: Battle, ship: Ship) -> None:
    for count in range(min(ship.design.launch_rate, ship.craft)):
        offer(battle, Order.CRAFT + count)


@rule
def launch_craft(battle: Battle, slot: int, count: int, direction: int) -> None:
    x, y = own_square(battle, slot, direction)
    give_away(battle, slot)
    blame(battle, slot)
    launch(battle, slot, count, x, y)
    trip_mines(battle)


@rule
def launch_decoy(battle: Battle, slot: int) -> None:
    ship = battle.ships[slot]
    give_away(battle, slot)
    ship.decoys -= 1
    ship.decoy = DECOY_HIT_POINTS
    emit(battle, Event.DECOY, slot)


@rule
def self_destruct(battle: Battle, slot: int) -> None:
    """Of a wing, only the commander blows up, and its wingmen are in the blast."""
    ship = battle.ships[slot]
    give_away(battle, slot)
    emit(battle, Event.SELF_DESTRUCTS, slot)
    blame(battle, slot)
    if ship.members > 1:
        drop_member(ship, 0)
    else:
        take_out(battle, slot)
    damage = roll_tenfold(battle, slot, ship.design.type + 1, 6)
    reach = 1 if ship.design.type >= Type.MEDIUMWEIGHT else 0
    for index in all_slots(battle):
        caught = battle.ships[index]
        if caught.in_play and distance(ship, caught) <= reach:
            resisted = caught.design.hardness
            catch_in_blast(battle, index, damage, BLAST_DC, resisted, Ending.SELF_DESTRUCT)
    battle.last_loss = Ending.SELF_DESTRUCT
    trip_mines(battle)
