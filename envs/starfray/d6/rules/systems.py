"""What a ship and its crew can do as they now stand."""

from starfray.core.compiler import rule
from starfray.d6.rules.dice import less
from starfray.d6.rules.mounts import all_guns
from starfray.d6.state import PIPS_A_DIE, Ship
from starfray.d6.vocabulary import Dodge, Skill, Speed, Station

PARTICLE_SHIELD_DICE = 2


@rule
def ionization(ship: Ship) -> int:
    return ship.ionized + ship.ionized_before


@rule
def maneuverability(ship: Ship) -> tuple[int, int]:
    return less(ship.design.maneuverability, ship.maneuverability_lost + ionization(ship))


@rule
def shield_pips(ship: Ship) -> int:
    dice, pips = less(ship.design.shields, ship.shields_lost + ionization(ship))
    return PIPS_A_DIE * dice + pips


@rule
def hull(ship: Ship) -> tuple[int, int]:
    return less(ship.design.hull, PARTICLE_SHIELD_DICE * ship.this_round.particle_shields_down)


@rule
def is_adrift(ship: Ship) -> bool:
    return ship.drives_out or ship.moves_lost >= Speed.ALL_OUT or ship.design.space == 0


@rule
def is_doomed(ship: Ship) -> bool:
    return ship.overload > 0 or ship.breaking_up > 0


@rule
def best_speed(ship: Ship) -> int:
    if is_adrift(ship):
        return Speed.STOPPED
    return Speed.CAUTIOUS if ship.resting else Speed.ALL_OUT - ship.moves_lost


@rule
def full_move(ship: Ship, speed: int) -> int:
    space = ship.design.space
    if speed == Speed.STOPPED:
        return 0
    return (space + 1) // 2 if speed == Speed.CAUTIOUS else space << (speed - Speed.CRUISING)


@rule
def shortest_move(ship: Ship, speed: int) -> int:
    return (full_move(ship, speed) + 1) // 2


@rule
def must_move(ship: Ship) -> bool:
    return ship.speed != Speed.STOPPED and not ship.this_round.moved


@rule
def working_guns(ship: Ship, weapon: int) -> int:
    """Without ammunition, none."""
    battery = ship.batteries[weapon]
    return all_guns(ship.design.weapons[weapon], battery.guns) if battery.ammunition != 0 else 0


@rule
def is_armed(ship: Ship) -> bool:
    for weapon in range(ship.design.weapon_count):
        if working_guns(ship, weapon) > 0:
            return True
    return False


@rule
def pilot_has_guns(ship: Ship) -> bool:
    for weapon in range(ship.design.weapon_count):
        if not ship.design.weapons[weapon].own_gunners and working_guns(ship, weapon) > 0:
            return True
    return False


@rule
def seat_for(ship: Ship, job: int) -> int:
    """Who does a bridge job. The last person aboard takes all that are left."""
    return min(job, ship.design.bridge_crew - 1)


@rule
def seat_count(ship: Ship) -> int:
    return Station.GUNNER + ship.design.weapon_count


@rule
def gunner_of(ship: Ship, weapon: int) -> int:
    return Station.GUNNER + weapon if ship.design.weapons[weapon].own_gunners else Station.PILOT


@rule
def station_of(seat: int) -> int:
    return min(seat, Station.GUNNER)


@rule
def can_act(ship: Ship, seat: int) -> bool:
    """Whether this person may do anything besides flying the ship."""
    if ship.frozen:
        return False
    if seat != Station.PILOT:
        return True
    return not (ship.spinning or ship.this_round.all_out or ship.this_round.dodge == Dodge.FULL)


@rule
def count_move(ship: Ship) -> None:
    """Make this round's move one of the pilot's actions, if it is not one already.

    A pilot who has acted first spends a declared action, whose die that roll has already lost.
    """
    now = ship.this_round
    if now.move_counted:
        return
    now.move_counted = True
    if now.acted_first and now.unused[Station.PILOT] > 0:
        now.unused[Station.PILOT] -= 1
    else:
        now.actions[Station.PILOT] += 1


@rule
def needs_free_move(ship: Ship) -> bool:
    """Whether the pilot has rolled as if the move were free, and has no action left for it."""
    now = ship.this_round
    return now.acted_first and not now.move_counted and now.unused[Station.PILOT] == 0


@rule
def penalty(ship: Ship, seat: int, added: int = 0) -> int:
    """The dice off this person's skill rolls, with so many more actions."""
    slip = ship.this_round.slip if seat == Station.PILOT else 0
    return max(ship.this_round.actions[seat] + added - 1, 0) + slip


@rule
def skill_dice(ship: Ship, skill: int, seat: int, added: int = 0) -> int:
    """At 0 or less the skill cannot be used."""
    return ship.design.skills[skill].dice - penalty(ship, seat, added)


@rule
def piloting(ship: Ship, added: int = 0) -> tuple[int, int]:
    """Skill and maneuverability. A pilot with no skill left has only the ship's dice."""
    dice, pips = maneuverability(ship)
    skill = skill_dice(ship, Skill.PILOTING, Station.PILOT, added)
    if skill <= 0:
        return dice, pips
    return dice + skill, pips + ship.design.skills[Skill.PILOTING].pips
