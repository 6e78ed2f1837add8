"""What Boons, Breakthroughs, Banes and Calamities can buy on each kind of check."""

import numpy as np

from starfray.core.names import Names
from starfray.drifters.vocabulary.rolls import Roll

RARE = 50  # as a cost: only a Breakthrough or a Calamity will do
CRIT = 0  # as a cost: the weapon's Crit


class Effect(Names):
    """The actions that spend. Each stands for at most one spend of any kind of check."""

    CRITICAL_HIT = "a Critical Hit"
    PIERCE = "ignoring 1 more Armor"
    EXTRA_HIT = "an extra hit, or a glancing one"
    BLAST = "Blast"
    SCORCH = "Scorch"
    FORCED_DRIFT = "Forced Drift"
    RELOAD = "one round less of Slow-Firing"
    FOLLOW_UP = "a follow-up of the roller's own"
    HINDER = "a Bane Die for the enemy"
    CONCEAL = "hiding the ship's facing or heading"
    TURN_PORT = "a turn to port"
    TURN_STARBOARD = "a turn to starboard"
    SHED_LOCKS = "shedding every guided weapon's lock"
    GAIN_GROUND = "an extra move, or a Success on the chase tally"
    HEAT = "Heat"  # from here on, the roller's enemy spends
    SETBACK = "a setback for the roller"
    JAM = "a jammed weapon or a fouled bay"
    BREAKDOWN = "System Damage"
    RUN_DRY = "the last of the weapon's ammunition"
    SCRAPE = "Hull Damage"
    LOSE_CONTROL = "a loss of control"
    EXPOSE = "an opening for the roller's enemy"


class Spend(Names):
    """Each with its check, its action and its cost, in the order that breaks ties of cost.

    `on_pass` spends need the check to have passed.
    """

    def __init__(self, text: str, check: Roll, effect: Effect, cost: int, terms: str = "") -> None:
        self.check, self.effect, self.cost = check, effect, cost
        self.on_pass = terms == "pass"

    CONCEAL_FACING = "Hide the new facing", Roll.HARD_TURN, Effect.CONCEAL, 2, "pass"
    TURN_HEAT = "It gains 1 Heat", Roll.HARD_TURN, Effect.HEAT, 2

    TURN_PORT = "Turn to port as well", Roll.EVADE, Effect.TURN_PORT, 1
    TURN_STARBOARD = "Turn to starboard as well", Roll.EVADE, Effect.TURN_STARBOARD, 1
    JINK = "Add 2 Bane Dice to attacks, not 1", Roll.EVADE, Effect.HINDER, 3
    SHED_LOCKS = "Shed every guided weapon's lock", Roll.EVADE, Effect.SHED_LOCKS, 3
    EVASION_HEAT = "It gains 2 Heat", Roll.EVADE, Effect.HEAT, 2
    EVASION_DRIFT = "It enters Uncontrolled Drift", Roll.EVADE, Effect.LOSE_CONTROL, RARE

    EXTRA_MOVE = "Make an extra Advance or Break", Roll.OVERBURN, Effect.GAIN_GROUND, 3, "pass"
    ENGINE_DAMAGE = "Its engine suffers 1 System Damage", Roll.OVERBURN, Effect.BREAKDOWN, RARE

    HEAD_START = "Begin any chase with a Success", Roll.DISENGAGE, Effect.GAIN_GROUND, 1, "pass"
    HIDE_HEADING = "Hide the heading", Roll.DISENGAGE, Effect.CONCEAL, RARE, "pass"
    REACTION_SHOT = "Fire on it as it goes", Roll.DISENGAGE, Effect.EXPOSE, 2

    DESCENT = "It enters Uncontrolled Descent", Roll.APPROACH, Effect.LOSE_CONTROL, RARE

    RAM_CRITICAL = "Inflict a Critical Hit", Roll.RAM, Effect.CRITICAL_HIT, 3, "pass"
    FULL_RECOIL = "It suffers all the damage that it deals", Roll.RAM, Effect.SCRAPE, 3, "pass"
    ENTANGLE = "The ships lock together", Roll.RAM, Effect.LOSE_CONTROL, RARE, "pass"

    TERRAIN = "Add a Boon Die to the next chase check", Roll.CHASE, Effect.FOLLOW_UP, 1
    LEAD_THROUGH = "Add a Bane Die to the other ship's next check", Roll.CHASE, Effect.HINDER, 2
    SPURT = "Add a Success to the tally", Roll.CHASE, Effect.GAIN_GROUND, RARE
    DEBRIS = "It suffers 1 Hull Damage", Roll.CHASE, Effect.SCRAPE, 2
    LOST_LINE = "It loses a Success from its tally", Roll.CHASE, Effect.SETBACK, 2
    SHORT_CUT = "Add a Success to this side's tally", Roll.CHASE, Effect.EXPOSE, 3
    CHASE_DRIFT = "It enters Uncontrolled Drift", Roll.CHASE, Effect.LOSE_CONTROL, RARE
    BURNT_ENGINE = "Its engine suffers 1 System Damage", Roll.CHASE, Effect.BREAKDOWN, RARE

    CRITICAL_HIT = "Inflict a Critical Hit", Roll.ATTACK, Effect.CRITICAL_HIT, CRIT, "pass"
    SET_UP = "Add a Boon Die to the next attack on it", Roll.ATTACK, Effect.FOLLOW_UP, 1
    PIERCE = "Ignore 1 more Armor", Roll.ATTACK, Effect.PIERCE, 2, "pass"
    EXTRA_HIT = "Land an extra or a glancing hit", Roll.ATTACK, Effect.EXTRA_HIT, 2
    BLAST = "Trigger Blast", Roll.ATTACK, Effect.BLAST, 2, "pass"
    SCORCH = "Trigger Scorch", Roll.ATTACK, Effect.SCORCH, 2, "pass"
    FORCED_DRIFT = "Set it drifting", Roll.ATTACK, Effect.FORCED_DRIFT, 2, "pass"
    QUICK_RELOAD = "Remove a round of Slow-Firing", Roll.ATTACK, Effect.RELOAD, 3
    SPOILED_AIM = "Its next attack adds a Bane Die", Roll.ATTACK, Effect.SETBACK, 2
    WEAPON_HEAT = "It gains 1 Heat", Roll.ATTACK, Effect.HEAT, 2
    WEAPON_JAM = "Its weapon jams", Roll.ATTACK, Effect.JAM, 3
    MISFIRE = "Its weapon jams and is damaged", Roll.ATTACK, Effect.BREAKDOWN, RARE
    RUN_DRY = "Its weapon runs dry", Roll.ATTACK, Effect.RUN_DRY, RARE

    GRAZE = "Deal 1 Hull Damage as well", Roll.SUPPRESS, Effect.EXTRA_HIT, RARE, "pass"

    FAILED_DRAW = "The boost fails", Roll.BOOST, Effect.SETBACK, 3, "pass"
    SURGE = "A surge damages the system and adds 3 Heat", Roll.BOOST, Effect.BREAKDOWN, RARE

    KNOCK_ON = "An adjacent system is damaged", Roll.REROUTE, Effect.SETBACK, 2, "pass"
    BURN_OUT = "The rerouted system is damaged", Roll.REROUTE, Effect.BREAKDOWN, RARE

    SECOND_HAZARD = "Stop a second effect", Roll.DAMAGE_CONTROL, Effect.FOLLOW_UP, 2, "pass"
    ONLY_REDUCED = "The effect is only reduced", Roll.DAMAGE_CONTROL, Effect.SETBACK, 3, "pass"

    FEEDBACK = "Its ECM suffers 1 System Damage", Roll.JAM, Effect.BREAKDOWN, 3

    LOCATE_JAMMER = "Locate the jamming ship", Roll.COUNTER_JAM, Effect.FOLLOW_UP, 2

    FLYING_START = "Begin one band out", Roll.LAUNCH, Effect.GAIN_GROUND, 2, "pass"
    SECOND_CRAFT = "Launch a second craft", Roll.LAUNCH, Effect.FOLLOW_UP, RARE, "pass"
    FOULED_BAY = "The bay launches nothing next round", Roll.LAUNCH, Effect.JAM, 2
    BAD_RELEASE = "The craft scrapes the bay, or sticks", Roll.LAUNCH, Effect.SCRAPE, RARE, "pass"

    QUICK_TURNAROUND = "The crew are ready at once", Roll.RECOVER, Effect.FOLLOW_UP, 2, "pass"
    HARD_DOCK = "The craft suffers 1 Hull Damage", Roll.RECOVER, Effect.SCRAPE, 2, "pass"
    MISSED_APPROACH = "The craft misses and damages the bay", Roll.RECOVER, Effect.BREAKDOWN, RARE

    GRIEVOUS_WOUND = "Deal 3 more Wounds", Roll.SHOOT, Effect.CRITICAL_HIT, 3, "pass"
    DISORIENT = "Leave the target Disoriented", Roll.SHOOT, Effect.HINDER, 2, "pass"


EFFECT_OF = np.array([spend.effect for spend in Spend], np.int64)
COST = np.array([spend.cost for spend in Spend], np.int64)
ON_PASS = np.array([spend.on_pass for spend in Spend], np.int64)
SPEND_COUNT = np.array([sum(spend.check == roll for spend in Spend) for roll in Roll], np.int64)
FIRST_SPEND = np.array([min((s for s in Spend if s.check == r), default=0) for r in Roll], np.int64)
