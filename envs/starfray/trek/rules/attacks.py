"""Attack a Target: range, aimed fire and split fire."""

from starfray.core.agenda import ask
from starfray.core.compiler import rule
from starfray.core.dice import roll
from starfray.core.events import emit
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.core.sides import enemy_slots, number_in_side
from starfray.jit.machine import reset
from starfray.trek.actions import SHARE_STEP, Order
from starfray.trek.rules.damage import suffer
from starfray.trek.rules.defenses import defenses_against
from starfray.trek.rules.power import commit, declare, power_within_reach
from starfray.trek.rules.ranges import distance, range_between, within
from starfray.trek.state import ABILITIES, Battle
from starfray.trek.vocabulary import Ability, Act, Decision, Event, Hindrance, Range, Roll, Station

AIMING_HINDRANCE = 2
DOCKED_HINDRANCE = 3  # to Defenses, beside a ship that self-destructs


@rule
def attack_dice(battle: Battle, ship: int, target: int, firepower: int) -> int:
    """The dice that this much Firepower brings to bear on the target."""
    if not within(battle, ship, target, Range.TORPEDO):
        return 0
    return firepower // 2 if distance(battle, ship, target) == Range.TORPEDO else firepower


@rule
def hindered_roll(battle: Battle, purpose: int, ship: int, dice: int, hindrance: int) -> int:
    if battle.rules.hindrance == Hindrance.DICE:
        return roll(battle, purpose, ship, dice - hindrance)
    return max(roll(battle, purpose, ship, dice, 6, -hindrance), 0)


@rule
def open_volley(battle: Battle, ship: int) -> None:
    reset(battle.volley)
    battle.volley.firepower_left = battle.ships[ship].ratings[Ability.FIREPOWER]


@rule
def _is_next_target(battle: Battle, ship: int, target: int, firepower: int) -> bool:
    return not battle.volley.fired_on[target] and attack_dice(battle, ship, target, firepower) > 0


@rule
def _has_next_target(battle: Battle, ship: int, firepower: int) -> bool:
    for target in enemy_slots(battle, ship):
        if _is_next_target(battle, ship, target, firepower):
            return True
    return False


@rule
def offer_next_targets(battle: Battle, ship: int) -> None:
    offer(battle, Order.PASS)
    for target in enemy_slots(battle, ship):
        if _is_next_target(battle, ship, target, battle.volley.firepower_left):
            offer(battle, Order.ATTACK + number_in_side(battle, target))


@rule
def choose_target(battle: Battle, ship: int, target: int) -> None:
    battle.volley.fired_on[target] = True
    dice = attack_dice(battle, ship, target, battle.volley.firepower_left)
    declare(battle, Act.ATTACK, ship, target, dice, defenses_against(battle, target, ship))
    ask(battle, Decision.SHARE, ship, Station.TACTICAL, target)


@rule
def offer_shares(battle: Battle, ship: int, target: int, given: int) -> None:
    """A large share is counted out in steps, and `given` is what they have come to."""
    left = battle.volley.firepower_left - given
    offer(battle, Order.MORE_FIREPOWER if left > SHARE_STEP else Order.FIREPOWER + left - 1)
    for more in range(1, min(left, SHARE_STEP + 1)):
        if not _has_next_target(battle, ship, left - more):
            break
        if attack_dice(battle, ship, target, given + more) > 0:
            offer(battle, Order.FIREPOWER + more - 1)


@rule
def raise_share(battle: Battle, ship: int, target: int, given: int) -> None:
    ask(battle, Decision.SHARE, ship, Station.TACTICAL, target, given + SHARE_STEP)


@rule
def choose_share(battle: Battle, ship: int, target: int, share: int) -> None:
    battle.volley.firepower_left -= share
    battle.attempt.dice = attack_dice(battle, ship, target, share)
    ask(battle, Decision.AIM, ship, Station.TACTICAL, target)
    if battle.volley.firepower_left > 0:
        ask(battle, Decision.NEXT_TARGET, ship, Station.TACTICAL)


@rule
def offer_aims(battle: Battle, ship: int, target: int) -> None:
    offer(battle, Order.GENERAL_HIT)
    most_dice = battle.attempt.dice + power_within_reach(battle, ship)
    if most_dice > AIMING_HINDRANCE or battle.rules.hindrance == Hindrance.TOTAL:
        for ability in range(ABILITIES):
            if battle.ships[target].ratings[ability] > 0:
                offer(battle, Order.AIM_AT + ability)


@rule
def fire(battle: Battle, ship: int, target: int, aim: int) -> None:
    battle.attempt.aim = aim
    event = Event.FIRES if aim == NOBODY else Event.AIMS
    emit(battle, event, ship, target, range_between(battle, ship, target), aim)
    commit(battle, True)


@rule
def attack_margin(battle: Battle, ship: int, target: int) -> int:
    """Firepower's total less Defenses', for a shot, a boarding run or a blast."""
    attempt = battle.attempt
    aiming = 0 if attempt.aim == NOBODY else AIMING_HINDRANCE
    docked = attempt.act == Act.SELF_DESTRUCT and distance(battle, ship, target) == Range.DOCKING
    exposed = DOCKED_HINDRANCE if docked else 0
    firepower = hindered_roll(battle, Roll.FIREPOWER, ship, attempt.dice, aiming)
    return firepower - hindered_roll(battle, Roll.DEFENSES, target, attempt.against, exposed)


@rule
def resolve_attack(battle: Battle, ship: int, target: int) -> None:
    damage = attack_margin(battle, ship, target)
    if damage > 0:
        emit(battle, Event.HIT, ship, target, damage)
        suffer(battle, target, damage, battle.attempt.aim)
    else:
        emit(battle, Event.MISS, ship, target)
