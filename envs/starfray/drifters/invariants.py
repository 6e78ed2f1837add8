"""What must hold in every Void Drifters position."""

from starfray.core.agenda import waiting_tasks
from starfray.core.names import NOBODY, Side
from starfray.core.sides import all_slots, count_in_play, ship_id
from starfray.drifters.rules.crew import is_up
from starfray.drifters.rules.systems import has_system
from starfray.drifters.state import Battle
from starfray.drifters.vocabulary import Post, System
from starfray.drifters.vocabulary.agenda import Step
from starfray.errors import NO_SEQUEL, require


def check(battle: Battle) -> None:
    require(battle.wins_ties != Side.NEUTRAL, "red or blue wins ties")
    for slot in all_slots(battle):
        name = ship_id(battle, slot)
        _check_condition(battle, slot, name)
        _check_links(battle, slot, name)
        _check_crew(battle, slot, name)
    ranks = [slot.successes for slot in battle.slots[: battle.slot_count]]
    require(
        ranks == sorted(ranks, reverse=True), "Initiative slots must run from the best roll down"
    )
    for side in (Side.RED, Side.BLUE):
        ships = [ship for ship in battle.ships[: battle.first_slot[-1]] if ship.side == side]
        actors = sum(ship.has_slot + sum(one.has_slot for one in ship.crew) for ship in ships)
        slots = sum(slot.side == side for slot in battle.slots[: battle.slot_count])
        require(
            slots == actors,
            f"{side.key} needs an Initiative slot for each ship or person that has one",
        )
        line = battle.lines[side]
        require(line.strength <= line.starting_strength, "a line is stronger than it began")
        playing = battle.ending != NOBODY or count_in_play(battle, side) > 0
        require(playing, "each side needs a ship in play")
    if battle.ending == NOBODY:
        waiting = waiting_tasks(battle)
        require(any(task.step == Step.ROUND for task in waiting), NO_SEQUEL)


def _check_condition(battle: Battle, slot: int, name: str) -> None:
    ship = battle.ships[slot]
    design = ship.design
    whole = ship.hull_damage < design.hull_points
    require(whole or not ship.in_play, f"{name} is destroyed, so it needs in_play = false")
    within = sum(ship.marks) <= ship.system_damage <= design.system_points
    require(within, f"{name} needs System Damage that covers its marks and is within its points")
    marked = (system for system, marks in enumerate(ship.marks) if marks)
    require(all(has_system(ship, system) for system in marked), f"{name} lacks a marked system")
    require(sum(ship.criticals) == ship.critical_count, f"{name} has miscounted its Critical Hits")
    require(ship.chaff <= design.chaff, f"{name} has more chaff than its design")
    for mount in range(System.BAY_0 - System.MOUNT_0):
        state, weapon = ship.mounts[mount], design.mounts[mount]
        require(state.ammo <= weapon.ammo, f"{name} has more ammunition than its design")
        require(weapon.min_range <= weapon.max_range, f"a weapon of {name} has no range")


def _check_links(battle: Battle, slot: int, name: str) -> None:
    ship = battle.ships[slot]
    if ship.stowed:
        require(ship.carrier not in (NOBODY, slot), f"{name} is stowed, and so needs a carrier")
        carrier = battle.ships[ship.carrier]
        berthed = carrier.in_play and ship.design.home_bay < carrier.design.bay_count
        require(berthed and carrier.side == ship.side, f"the carrier of {name} has no bay for it")
        require(carrier.pose.place == ship.pose.place, f"{name} is not where its carrier is")
    require(ship.docked_with != NOBODY or not ship.fitted_collar, f"{name} has no collar fitted")
    if ship.docked_with != NOBODY:
        other = battle.ships[ship.docked_with]
        paired = other.docked_with == slot and other.fitted_collar != ship.fitted_collar
        require(
            paired and other.in_play, f"{name} and the ship docked with it must name each other"
        )
        require(other.pose.place == ship.pose.place, f"{name} is docked, and so must be Engaged")
    if ship.chase.against != NOBODY:
        other = battle.ships[ship.chase.against]
        paired = other.chase.against == slot and other.chase.running != ship.chase.running
        require(paired and other.side != ship.side, f"{name} needs an enemy at its chase's far end")


def _check_crew(battle: Battle, slot: int, name: str) -> None:
    ship = battle.ships[slot]
    crew = ship.crew[: ship.design.crew_count]
    posts = [member.post for member in crew if member.post != NOBODY]
    require(len(set(posts)) == len(posts), f"two of the crew of {name} share a seat")
    require(max(posts, default=0) < Post.MOUNT_0 + ship.design.mount_count, f"{name} lacks a mount")
    for person, member in enumerate(crew):
        if member.post != NOBODY:
            seated = is_up(ship, person) and member.aboard == slot
            require(seated, f"whoever holds a post of {name} must be conscious and aboard")
        elif member.aboard not in (NOBODY, slot):
            across = (
                battle.boarding_begun and ship.sent_party and battle.ships[member.aboard].in_play
            )
            require(across, f"{name} has people across, and so needs boarding_begun and sent_party")
