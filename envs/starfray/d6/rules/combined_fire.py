"""Combined fire: gunners who act as one make a single shot, with a pip more for each of them."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.orders import offer
from starfray.d6.actions import Order
from starfray.d6.rules.contacts import commander, tell
from starfray.d6.rules.dice import number_for, roll_code
from starfray.d6.rules.systems import gunner_of
from starfray.d6.state import PIPS_A_DIE, SINGLY, Battle, Code, Ship
from starfray.d6.vocabulary import Event, Level, Roll, Skill

COMMAND_LEVEL = Level.EASY  # for gunners who drill together


@rule
def command(ship: Ship) -> Code:
    skills = ship.design.skills
    return skills[Skill.COMMAND if skills[Skill.COMMAND].dice else Skill.PERCEPTION]


@rule
def largest_group(ship: Ship, guns: int) -> int:
    """A leader directs as many people as they have dice of command."""
    return min(guns, command(ship).dice)


@rule
def can_combine(ship: Ship, weapon: int, guns: int) -> bool:
    """Those who combine take no other action. A pilot has only the one gun to fire."""
    return largest_group(ship, guns) > 1 and ship.this_round.actions[gunner_of(ship, weapon)] == 1


@rule
def offer_combining(battle: Battle, slot: int) -> None:
    ship, attack = battle.ships[slot], battle.attack
    offer(battle, Order.PASS)
    if can_combine(ship, attack.weapon, attack.guns):  # the gunners may have held guns back
        for pips in range(largest_group(ship, attack.guns) + 1):
            offer(battle, Order.COMBINE + pips)


@rule
def next_group(battle: Battle, ship: Ship, guns: int) -> int:
    """How many of the guns that have yet to fire make the next shot."""
    return min(guns, 1) if battle.attack.combined == SINGLY else largest_group(ship, guns)


@rule
def roll_command(battle: Battle, slot: int, group: int) -> int:
    """The group's bonus in pips. Each point of failure takes a die from it."""
    ship = battle.ships[slot]
    total = roll_code(battle, Roll.COMMAND, slot, command(ship).dice, command(ship).pips)
    bonus = max(group - PIPS_A_DIE * max(number_for(battle, COMMAND_LEVEL) - total, 0), 0)
    tell(battle, Event.COMBINES, slot, NOBODY, commander(ship), group, bonus)
    return bonus


@rule
def share_bonus(battle: Battle, bonus: int) -> tuple[int, int]:
    """The pips that a shot has for hitting, with any aim, and for damage."""
    to_hit = min(bonus, max(battle.attack.combined, 0))
    return to_hit + PIPS_A_DIE * battle.attack.aim, bonus - to_hit


@rule
def expected_bonuses(battle: Battle) -> tuple[int, int]:
    """The same for the first shot of the attack in hand, if any command roll succeeds."""
    group = next_group(battle, battle.ships[battle.attack.ship], battle.attack.guns)
    return share_bonus(battle, group if group > 1 else 0)
