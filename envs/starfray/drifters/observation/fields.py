"""The fields of a Void Drifters observation, each with its meaning and scale."""

import math
from typing import Any

from starfray.core.compiler import rule
from starfray.core.objectives import Mission
from starfray.core.records import Record, many, part, seen
from starfray.drifters import designs as limits
from starfray.drifters.actions import HIT_CHOICES, MAX_LINE
from starfray.drifters.designs import MAX_CREW, MAX_MOUNTS, UNITS
from starfray.drifters.rules.systems import (
    OVERLOAD_POWER,
)
from starfray.drifters.state import MAX_COUNT
from starfray.drifters.vocabulary import (
    Band,
    Facing,
    Function,
    Goal,
    Hazard,
    Station,
    Zone,
)
from starfray.drifters.vocabulary.agenda import Decision

FIRE, MARKS, HIT, SYMBOLS, PEOPLE = 5, 2, 10, 3, 3  # usual sizes
KNEE = 3  # times its usual size, past which a wide figure tapers
MOST_CRITICALS = 15  # the last of which parts the keel
MOST_WEIGHT = limits.MAX_SALVO * (2 * limits.MAX_DAMAGE + 3)


@rule
def tapered(value: float, usual: int) -> float:
    knee = KNEE * usual
    if abs(value) <= knee:
        return float(value)
    return math.copysign(knee * (1 + math.log(abs(value) / knee)), value)


def wide(meaning: str, usual: int, most: int) -> Any:
    """A figure that can be so far above the roster's that a plain scale would lose those."""
    meaning += f" Logarithmic past {KNEE * usual}."
    return seen(meaning, usual, most=tapered(most, usual))


def _fire(meaning: str, mounts: int = 1) -> Any:
    return wide(meaning, FIRE, mounts * MOST_WEIGHT)


def _marks(meaning: str, usual: int = MARKS) -> Any:
    return wide(meaning, usual, limits.MAX_SYSTEM_POINTS)


class Vessel(Record):
    hull_left: float = seen("The share of its Hull Points that is left.")
    hull_points_left: float = seen("The Hull Points that are left.", 20, limits.MAX_HULL_POINTS)
    system_left: float = seen("The share of its System Points that is left.")
    scale: float = seen("Its Scale.", 4)
    speed: float = seen("Its Speed; an enemy's as designed.", 4)
    handling: float = seen(
        "Its Handling; an enemy's as designed, until scanned.",
        2,
        limits.MAX_HANDLING + MOST_CRITICALS // 2,
    )
    armor: float = seen("Its Armor; an enemy's as designed, until scanned.", 3, limits.MAX_ARMOR)
    ram: float = seen(
        "The Hull Damage that its ram would deal the other, at its full Speed.",
        10,
        limits.MAX_DAMAGE + limits.MAX_SPEED,
    )
    evasion: float = seen("Bane Dice on attacks against it, from evading and a ghost.")
    drifting: float = seen("1 in Uncontrolled Drift or Descent.")
    held: float = seen("1 if it is docked or in a tractor.")
    tally: float = seen("Its chase tally, as a share of its target, up to 3.")
    scanned: float = seen("1 once it has been scanned.")
    heat: float = seen("Heat as a share of its threshold, up to 3; an enemy's once scanned.")
    criticals: float = seen("Its Critical Hits; an enemy's once scanned.", 2, MOST_CRITICALS)
    firepower: list[float] = many(
        _fire("Rough damage a round to the other, at this band.", MAX_MOUNTS), Band
    )
    broadside: list[float] = many(
        _fire("The same now, by facing; 0 if it is denied.", MAX_MOUNTS), Facing
    )
    facing: list[float] = many(seen("1 for the facing in which it has the other."), Facing)


class Own(Vessel):
    """Seen from where the orders declared so far should leave it. The other is `nearest`."""

    dissipation: float = seen("Its Heat Dissipation.", 3, limits.MAX_THRESHOLD)
    spare_power: float = seen(
        "Power Capacity, less the load of the shots declared.", 5, limits.MAX_POWER + OVERLOAD_POWER
    )
    boost_left: float = seen("1 while Boost Weapons is unused.")
    chaff: float = seen("Its charges of chaff.", 2, limits.MAX_CHAFF)
    hidden: float = seen("1 while it is hidden.")
    running: float = seen("1 if it is being chased, -1 if it is chasing.")
    altitude_lost: float = seen("Bands that it has come down toward the planet.", 3)
    course_plotted: float = seen("1 with a course plotted.")
    needs_reloading: float = seen("1 if a mount is jammed, or has over a round left to reload.")
    marks: list[float] = many(_marks("Marks on the reactor, engine, helm, sensors, ECM."), 5)
    hazards: list[float] = many(seen("1 while it goes on."), Hazard)
    jammed: list[float] = many(seen("1 while it is jammed."), Function)
    mount_bears: list[float] = many(_fire("Its weight of fire, if it bears this turn."), MAX_MOUNTS)
    mount_marks: list[float] = many(_marks("Marks on the mount."), MAX_MOUNTS)
    mount_ammo: list[float] = many(seen("The share of its Limited Ammo that is used."), MAX_MOUNTS)


class Nearest(Vessel):
    """The nearest enemy in sight, or all 0. The other is this ship."""

    marks: float = _marks("Marks on its named systems, once scanned.", MARKS + 1)
    empty_mounts: float = seen(
        "Its mounts that are out of ammunition, once scanned.", 2, MAX_MOUNTS
    )
    locked_on: float = seen("Its mounts that are locked on this ship.", 1, MAX_MOUNTS)
    yet_to_act: float = seen("1 if its turn in this round is still to come.")
    rise: float = seen("Steps of elevation above this ship.")


class Contact(Record):
    """All 0 if the slot is empty or its ship is out of play. A hidden enemy has only a status."""

    status: float = seen("1 if it is flying, -1 if stowed or out of this ship's sight.")
    band: float = seen("Its range band, if it can be seen.", 3)
    hull_left: float = seen("The share of its Hull Points that is left.")
    scale: float = seen("Its Scale.", 4)
    yet_to_act: float = seen("1 if its turn in this round is still to come.")


class Enemy(Contact):
    system_left: float = seen("The share of its System Points that is left.")
    armor: float = seen("Its Armor; an enemy's as designed, until scanned.", 3, limits.MAX_ARMOR)
    nearest: float = seen("1 if it is the nearest enemy.")


class Deck(Record):
    """The ship that the declaring person is aboard, once there is boarding to be done."""

    abroad: float = seen("1 if it is not that person's own ship.")
    zone: list[float] = many(seen("1 for that person's zone."), Zone)
    shut: list[float] = many(seen("1 if the way into the zone is shut."), Zone)
    friends: list[float] = many(
        wide("This side's people in the zone.", PEOPLE, UNITS * MAX_CREW), Zone
    )
    foes: list[float] = many(
        wide("The enemy's people in the zone.", PEOPLE, UNITS * MAX_CREW), Zone
    )


class View(Record):
    decision: list[float] = many(seen("1 for the decision that the battle waits for."), Decision)
    station: list[float] = many(seen("1 for the station that makes it."), Station)
    range: list[float] = many(seen("1 for the band of the nearest enemy."), Band)
    can_fire: float = seen("1 if a weapon bears after the orders declared so far.")
    maneuvers_used: float = seen("Maneuvers that the declaring person has taken.")
    action_used: float = seen("1 if that person has taken an Action.")
    strain: float = seen("That person's Strain.", 10)
    stand_in: float = seen("1 if that person is at a second station.")
    weapon_weight: float = _fire("The weight of fire of that person's mount.")
    order_at_helm: float = seen("1 if the order being completed is a Helm order.")
    order_advances: float = seen("1 if it is an Advance, -1 if a Break.")
    order_attacks: float = seen("1 if it is an attack.")
    order_repairs: float = seen("1 if it is an Emergency Repair or a reroute.")
    successes: float = wide("Net Successes of the check being spent on.", SYMBOLS, MAX_COUNT)
    symbols: float = wide("Its Boons that are left or, if negative, its Banes.", SYMBOLS, MAX_COUNT)
    wild_symbols: float = seen(
        "Its Breakthroughs that are left, less its Calamities.", 1, limits.MAX_RATING + 2
    )
    spending_on_attack: float = seen("1 if that check is an attack.")
    incoming: float = seen("Hits that could still be intercepted.", 2, limits.MAX_SALVO)
    hit_weight: list[float] = many(
        wide("The damage of a hit to choose from, heaviest first.", HIT, 10 * MAX_COUNT),
        HIT_CHOICES,
    )
    hit_critical: list[float] = many(seen("1 if a Critical Hit was bought for it."), HIT_CHOICES)
    rounds_left: float = seen("Rounds after this one, before the limit.", 30)
    lead: float = seen("This side's share of its starting strength, less the enemy's.")
    hung_back: float = seen(
        "From 1 up this side has hung back too long to win on points; from -1 down, the enemy."
    )
    goal: list[float] = many(seen("1 if it is this side's task, -1 if the enemy's."), Goal)
    own: Own = part(Own)
    nearest: Nearest = part(Nearest)
    enemy: list[Enemy] = many(part(Enemy), UNITS)
    ally: list[Contact] = many(part(Contact), UNITS - 1)
    deck: Deck = part(Deck)
    crew: list[float] = many(seen("Wound Points left, when a person is to be named.", 12), MAX_CREW)
    crew_guns: list[float] = many(
        _fire("Then, of this side's people: the weight of fire of their mounts; -5 at the Helm."),
        MAX_CREW,
    )
    mount_weights: list[float] = many(
        _fire("A mount's weight of fire, when a system of its ship is to be named."), MAX_MOUNTS
    )
    own_line: float = seen("This side's Battle Strength.", 20, MAX_LINE * limits.MAX_SCALE)
    enemy_line: float = seen("The enemy's Battle Strength.", 20, MAX_LINE * limits.MAX_SCALE)
    line_guns: list[float] = many(
        seen("A line ship's damage, when one is to be named.", 5, limits.MAX_DAMAGE), MAX_LINE
    )
    objective: Mission = part(Mission)
