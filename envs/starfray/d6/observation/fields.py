"""The fields of a D6 observation, each with its meaning and scale."""

from starfray.core.objectives import Mission
from starfray.core.records import Record, many, part, seen
from starfray.core.state import MAX_SHIPS
from starfray.d6.rules.dice import SCALE_DICE
from starfray.d6.state import (
    MAX_AIM,
    MAX_AMMUNITION,
    MAX_DECLARED,
    MAX_DICE,
    MAX_GUNS,
    MAX_IONIZED,
    MAX_MOVE,
    MAX_RANGE,
    MAX_SPACE,
    MAX_TOTAL,
    MAX_WEAPONS,
    MAX_ZONES,
    PIPS_A_DIE,
)
from starfray.d6.tactics.outlook import ACROSS, Outlook
from starfray.d6.vocabulary import (
    Arc,
    Decision,
    Speed,
    Station,
)

# The most that a field can hold.
CODE = MAX_DICE + 1
DAMAGE = CODE + SCALE_DICE
PENALTY = MAX_DECLARED + 6  # with a move, two reactions and slips


class Vessel(Record):
    """Codes are in dice, with a pip as a third of one."""

    present: float = seen(
        "1 if the ship is in play. Otherwise its whole slot is 0, as is the rest of an undetected"
        " enemy's."
    )
    capital: float = seen("1 at capital scale.")
    condition: float = seen("0 undamaged, 1 light, 2 heavy, 3 severe.", 2)
    speed: float = seen("0 stopped, 1 cautious, 2 cruising, 3 high, 4 all-out.", 2)
    helpless: float = seen("1 if it is spinning, frozen or held.")
    space: float = seen("Its Space score.", 8, MAX_SPACE)
    piloting: float = seen(
        "Piloting and maneuverability, before the pilot's penalties.", 6, 2 * CODE
    )
    hull: float = seen("Its hull code.", 4, CODE)
    shields: float = seen("The shields that it has left.", 2, CODE)


class Combatant(Vessel):
    covered: float = seen("Units covered by its latest move.", 8, MAX_MOVE)
    to_move: float = seen("1 if it has still to move this round.")
    dodge: float = seen("Its dodge total this round, or 0.", 20, MAX_TOTAL)
    full_dodge: float = seen("1 if that was a full dodge.")
    pilot_penalty: float = seen("Dice off its pilot's rolls.", 2, PENALTY)
    contact: float = seen("To its enemies: 0 undetected, 1 detected, 2 identified.", 2)
    dodged_fully: float = seen("1 if it made a full dodge last round, and so cannot in this one.")
    off_middle: float = seen("Its distance from the middle of the field.", 20, ACROSS / 2)


class Enemy(Combatant):
    range: float = seen("Its range.", 20, ACROSS)
    bearing: float = seen("The turn that would point this ship at it; clockwise if positive.", 90)
    off_nose: float = seen("The size of that turn.", 90)
    aspect: float = seen("The size of the turn that would point it at this ship.", 90)
    hit_chance: list[float] = many(
        seen("That each weapon would hit it now; 0 if out of arc or range."), MAX_WEAPONS
    )
    threat: float = seen(
        "The most damage dice that it has bearing on this ship, in range, if known.", 6, DAMAGE
    )
    worth: float = seen("Declaring or acting: the best shot at it, as a share of the best of all.")
    involved: float = seen("1 if it makes, or is the target of, the attack being resolved.")


class Ally(Vessel):
    ahead: float = seen("Units ahead of this ship.", 20, ACROSS)
    right: float = seen("Units to the right of this ship.", 20, ACROSS)


class Gun(Record):
    guns: float = seen("Working guns; without ammunition, 0.", 6, MAX_GUNS)
    attack: float = seen("Gunnery and fire control, before penalties.", 6, 2 * CODE)
    damage: float = seen("Its damage code, and 6 more at capital scale.", 6, DAMAGE)
    long_range: float = seen("The end of its long range.", 25, MAX_RANGE)
    kind: float = seen("0 laser, 1 ion cannon, 2 missile, 3 tractor beam.", 2)
    all_round: float = seen("1 if it has guns that bear outside the front arc.")
    shots: float = seen("Ammunition left, or 0 if it needs none.", 8, MAX_AMMUNITION)
    worth: float = seen(
        "Declaring or acting: its best shot, as a share of the deciding person's best. If nothing"
        " bears, shots are judged from the end of a move straight at the enemy."
    )


class Own(Combatant):
    best_speed: float = seen("The highest speed that damage and strain allow.", 4)
    ionized: float = seen("Controls ionized results in force.", 2, 2 * MAX_IONIZED)
    doomed: float = seen("1 if it is overloading or breaking up.")
    shields_set: float = seen("1 if it has tried to set its shields this round.")
    cover: list[float] = many(seen("Pips of shields on each arc.", 3, PIPS_A_DIE * CODE), Arc)
    free_move_only: float = seen("1 if its pilot has no action left for a move that needs a roll.")
    room_ahead: float = seen("How far it heads toward the middle of the field.", 30)
    middle_right: float = seen("How far to its right the middle of the field lies.", 30)
    weapon: list[Gun] = many(part(Gun), MAX_WEAPONS)


class Hazard(Record):
    terrain: float = seen("The zone's level, from 0 for Very Easy. All 0 if there is none.", 4)
    radius: float = seen("Its radius.", 8)
    ahead: float = seen("Units from this ship to its middle, ahead.", 30, ACROSS)
    right: float = seen("The same, to the right.", 30, ACROSS)


class View(Record):
    decision: list[float] = many(seen("1 for the decision that the battle waits for."), Decision)
    station: list[float] = many(seen("1 for this side's station that makes it."), Station)
    gunners: float = seen("1 + the weapon whose gunners decide, or 0.", 2, MAX_WEAPONS)
    unused_actions: float = seen("Declared actions that the deciding person has left.", 2)
    penalty: float = seen("Dice off that person's rolls.", 2, PENALTY)
    aimed: float = seen("Rounds for which that person has aimed.", 2, MAX_AIM)
    volley: float = seen("The guns in the attack that this ship makes or faces.", 6, MAX_GUNS)
    command: float = seen("Choosing whether to combine fire: the leader's code.", 4, CODE)
    best_shot: float = seen("Declaring or acting: the root of that person's best, in kills, to 1.")
    must_close: float = seen("1 if that shot has to wait for the ship's move.")
    declared_worth: list[float] = many(
        seen("Declaring: what 1 to 5 such shots are worth, as a share of the best number's."),
        MAX_DECLARED,
    )
    danger: float = seen("As the pilot declares: the root of the worst volley to fear, likewise.")
    nearest_range: float = seen("The range of the nearest detected enemy, or 0.", 20, ACROSS)
    nearest_in_front: float = seen("1 if that enemy is in the front arc.")
    speed_chance: list[float] = many(
        seen("Choosing a speed: the chance of a clean move straight ahead at each."), Speed
    )
    course_terrain: float = seen("With a move to make: the terrain toward the mark.", 4)
    course_chance: float = seen("The chance of a clean move toward it, or of the planned one.")
    end_range: float = seen("From the end of the planned move to the mark.", 20, ACROSS)
    end_off_nose: float = seen("The size of the last turn that would face the mark.", 90)
    facing_chance: float = seen("The chance of a clean move with that last turn.")
    hit_undodged: float = seen("Under fire: the chance that a gun hits as things stand.")
    hit_dodged: float = seen("Roughly the same, after a normal dodge.")
    incoming_damage: float = seen("That gun's damage code, with any bonus.", 6, DAMAGE + CODE / 3)
    incoming_harm: float = seen("What its hit would be worth, where a kill is 1.")
    shield_chance: float = seen("The chance of setting the shields on one arc.")
    jump_chance: float = seen("Plotting a jump: the chance of a clean one now.")
    gates_left: float = seen(
        "Gates still to pass. The mark is the next, or the nearest detected enemy, or else the"
        " ship's own place.",
        4,
    )
    gate_ahead: float = seen("Units to the next gate, ahead.", 30, ACROSS)
    gate_right: float = seen("The same, to the right.", 30, ACROSS)
    easy: float = seen("The battle's Easy difficulty number.", 10)
    difficult: float = seen("Its Difficult one.", 20)
    rounds_left: float = seen("Rounds after this one, before the limit.", 30)
    lead: float = seen("This side's share of its starting strength, less what the enemy's seems.")
    escape: float = seen("1 if this side must escape, -1 if it must stop an escape.")
    race: float = seen("1 in a race.")
    gentle_dice: float = seen("1 if a house rule keeps the Wild Die from dropping dice.")
    outlook: Outlook = part(Outlook)
    own: Own = part(Own)
    enemy: list[Enemy] = many(part(Enemy), MAX_SHIPS)
    ally: list[Ally] = many(part(Ally), MAX_SHIPS - 1)
    zone: list[Hazard] = many(part(Hazard), MAX_ZONES)
    objective: Mission = part(Mission)
