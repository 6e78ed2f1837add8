"""The fields of a d20 observation, each with its meaning and scale."""

from math import sqrt

from starfray.core.objectives import Mission
from starfray.core.records import ROOMY, Record, many, part, seen
from starfray.d20 import state
from starfray.d20.state import MAX_HAZARDS, MAX_WING, MINES_A_SIDE, UNITS
from starfray.d20.vocabulary import Decision, Station
from starfray.d20.vocabulary.equipment import MAX_MOUNTS

HORIZON = 29  # the last rounds matter most, so they have an input of their own

# The most that each kind of input can be, for any ship and board within the limits.
ACROSS = state.MAX_BOARD
APART = state.MAX_BOARD * 3 // 2
BULK = sqrt(MAX_WING * state.MAX_HIT_POINTS)
DEFENSE = state.MAX_TOTAL + 4  # in total defense


class Spot(Record):
    """All 0 if there is nothing in the slot, or a cloak hides its square."""

    ahead: float = seen("Squares toward the enemy's edge, between the nearest squares.", 12, ACROSS)
    right: float = seen("Squares to the right, between the nearest squares.", 12, ACROSS)


class Thing(Spot):
    danger: float = seen("A hazard's size, from 1 for Large; 2 for a mine, or 4 if it is armed.", 4)


class Hazard(Thing):
    drift_ahead: float = seen("Squares that it drifts in a round.", 6, state.MAX_SPEED)
    drift_right: float = seen("The same, to the right.", 6, state.MAX_SPEED)


class Ally(Spot):
    health: float = seen("The share of its hit points that it has; of a wing, its commander's.")
    bulk: float = seen("The square root of the hit points of all its craft.", 50, BULK)
    space: float = seen("The side of its fighting space.", 3)
    involved: float = seen("1 if the decision is about it; -1 if it is the convoy.")


class Enemy(Ally):
    distance: float = seen("Squares to it.", 12, APART)
    defense: float = seen("Its Defense.", 10, DEFENSE)
    hardness: float = seen("Its hardness against energy.", 30, state.MAX_HARDNESS)
    point_defense: float = seen("1 if it has point defense that it has not used this round.")
    miss_chance: float = seen("The miss chance of its screens, in percent.", 50)
    hidden: float = seen("1 if a cloak hides its square, and so its distance.")
    in_focus: float = seen(
        "1 if it is in focus: the decision is about it, or it is the quickest kill."
    )


class Gun(Record):
    """Against the ship in focus. All 0 if the weapon cannot fire."""

    chance: float = seen(
        "The chance to hit with its next shot, concealment and guess included.", 0.5
    )
    damage: float = seen("Its average damage, less the target's hardness.", 50, state.MAX_DAMAGE)
    increments: float = seen("Range increments to the target; -1 for a missile.", 2, APART)
    worth: float = seen("The chance times the damage, as a share of the best weapon's.")


class Focus(Spot):
    """The ship that the decision is about, or else the enemy that is quickest to finish."""

    distance: float = seen("Squares to it.", 12, APART)
    adjacent: float = seen("1 if it is adjacent, or shares a square.")
    in_increment: float = seen("1 if no gun has a range penalty against it.")
    within_its_move: float = seen("1 if it could ram this ship with one move.")
    health: float = seen("The share of its hit points that it has.")
    members: list[float] = many(seen("The share for each wingman."), MAX_WING - 1)
    speed: float = seen("Its speed.", 6, state.MAX_SPEED)
    gunnery: float = seen(
        "Its attack bonus, less this ship's Defense.", 10, DEFENSE + 2 * state.MAX_BONUS
    )
    ram_chance: float = seen("This ship's chance to ram it.")
    ram_harm: float = seen(
        f"An average collision's share of the hit points that it has left, up to {ROOMY}."
    )
    ram_cost: float = seen("The same share, for this ship.")
    point_defense_risk: float = seen(
        "This ship's expected loss, as a share, if it provokes.", 0.2, 1
    )
    ram_margin: float = seen(
        "The share of this ship's hit points left after ramming it to a wreck, down to -1.",
        0.5,
        1,
    )
    its_ram_margin: float = seen("The same, were it to ram this ship.", 0.5, 1)
    volley_harm: float = seen(
        "The root of the share of its hit points that a shot from each weapon would take.", 0.3, 1
    )
    shot_risk: float = seen("The same, for its best shot at this ship.", 0.3, 1)
    repair: float = seen("The same, for what it repairs at a time.", 0.3, 1)
    mine_harm: float = seen("The same, for one of this ship's mines.", 0.3, 1)
    missiles: float = seen("1 if it has missiles left.")
    readied: float = seen("1 if it has readied an action.")
    decoy: float = seen("1 if it has a decoy flying.")
    mines: float = seen("1 if it has mines aboard.")
    helpless: float = seen("1 if it cannot act.")
    hidden: float = seen("1 if a cloak hides its square, and so its distance.")
    last_seen: Spot = part(Spot)  # of a hidden ship


class Own(Record):
    health: float = seen("The share of its hit points that it has; of a wing, its commander's.")
    members: list[float] = many(seen("The share for each wingman."), MAX_WING - 1)
    bulk: float = seen("The square root of the hit points of all its craft.", 50, BULK)
    moves_left: float = seen("Move actions left in this turn.")
    attack_left: float = seen("1 if its attack action is unspent.")
    firing: float = seen("1 if its attack action is under way.")
    one_action: float = seen("1 if it has a move or an attack, but not both.")
    reaction: float = seen("1 if it is taking a readied action.")
    speed: float = seen("Its speed.", 6, state.MAX_SPEED)
    space: float = seen("The side of its fighting space.", 3)
    defense: float = seen("Its Defense.", 10, DEFENSE)
    hardness: float = seen("Its hardness against energy.", 30, state.MAX_HARDNESS)
    skill: float = seen("Its crew's modifier on checks.", 8, state.MAX_BONUS)
    repair: float = seen("An average repair's share of its full hit points.", 0.05, 1)
    point_defense: float = seen("1 if it has point defense that it has not used this round.")
    miss_chance: float = seen("The miss chance of its screens, in percent.", 50)
    impaired: float = seen("Its penalty for casualties and conditions, and 4 if blinded.", 4)
    hidden: float = seen("1 if its cloak hides its square from the enemy.")
    aid_withheld: float = seen("1 if its wingmen are keeping their aid back.")
    on_autopilot: float = seen("1 if the autopilot is engaged.")
    held: float = seen("1 if it is held.")
    holding: float = seen("1 if it holds a ship or a hazard.")
    begun: float = seen("1 if it has started a full-round action.")
    decoy: float = seen("1 if it has a decoy flying.")
    mines: float = seen("Mines aboard.", 30, state.MAX_STORES)
    craft: float = seen("Craft aboard.", 24, state.MAX_STORES)
    room_ahead: float = seen("Squares to the enemy's edge.", 24, ACROSS)
    room_behind: float = seen("Squares to its own edge.", 24, ACROSS)
    room_right: float = seen("Squares to the edge on its right.", 24, ACROSS)
    room_left: float = seen("Squares to the edge on its left.", 24, ACROSS)


class View(Record):
    decision: list[float] = many(seen("1 for the decision that the battle waits for."), Decision)
    station: list[float] = many(seen("1 for this side's station that makes it."), Station)
    ended: float = seen("1 if the battle is over.")
    lead: float = seen("This side's share of its starting strength, less the enemy's.", 0.25, 1)
    leading: float = seen("1 if that is above 0, and -1 if it is below.")
    rounds_left: float = seen(f"Rounds after this one before the limit, up to {HORIZON}.", 30)
    long_run: float = seen("The rounds that are left beyond those.", 300)
    pressure: float = seen("The rounds in which this side has attacked, less the enemy's.", 10)
    squares_left: float = seen("Of the move under way.", 6, 4 * state.MAX_SPEED)
    surging: float = seen("1 if that move is a surge.")
    aiming: float = seen("The number of the weapon that needs a target, counted from 1.", 3)
    closing: float = seen("1 if a target is wanted to close with, and -1 to ram.")
    damage_to_divide: float = seen(
        "Point-defense damage that is past all hardness.", 100, 120 * state.MAX_TENS
    )
    convoy: float = seen("1 if this ship is the convoy, 0.5 if it escorts it, -1 if it hunts it.")
    critical_table: float = seen("1 under the house rule critical_table.")
    focus: Focus = part(Focus)
    weapon: list[Gun] = many(part(Gun), MAX_MOUNTS)
    own: Own = part(Own)
    enemy: list[Enemy] = many(part(Enemy), UNITS)
    ally: list[Ally] = many(part(Ally), UNITS - 1)
    mine: list[Thing] = many(part(Thing), MINES_A_SIDE)  # the enemy's
    laid: list[Thing] = many(part(Thing), MINES_A_SIDE)  # this side's
    hazard: list[Hazard] = many(part(Hazard), MAX_HAZARDS)
    objective: Mission = part(Mission)
