"""Ships in contact: ramming, docking collars, and getting free again."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.core.outcomes import blame
from starfray.core.packing import has
from starfray.core.sides import all_slots
from starfray.drifters.rules.combat.damage import harm_hull, inflict_critical, undock
from starfray.drifters.rules.combat.defenses import is_ram_protected
from starfray.drifters.rules.dice import oppose, piloting, throw
from starfray.drifters.rules.space import reveal
from starfray.drifters.rules.spends.spending import bought, open_spends, passed
from starfray.drifters.rules.stations.gunnery import add_scale
from starfray.drifters.rules.systems import armor, out_of_control, speed, tell
from starfray.drifters.state import AVERAGE, EASY, HARD, Battle, Ship
from starfray.drifters.vocabulary import Door, Ending, Fitting, Post, Skill, Zone
from starfray.drifters.vocabulary.events import Event
from starfray.drifters.vocabulary.rolls import Roll
from starfray.drifters.vocabulary.spends import Spend


@rule
def collision_padding(ship: Ship) -> int:
    """The Armor that counts only against rams and collisions."""
    fittings = ship.design.fittings
    return has(fittings, Fitting.CROWN_MERIDIAN_HULL) + 2 * has(fittings, Fitting.GRAVITIC_FIELD)


@rule
def collision_armor(ship: Ship) -> int:
    return armor(ship) + collision_padding(ship)


@rule
def _close_with(battle: Battle, slot: int, other: int) -> None:
    """The pool for a ram or a forced collar: opposed, unless the target cannot dodge."""
    target = battle.ships[other]
    reveal(battle, slot)
    piloting(battle, slot)
    if not out_of_control(target) and target.held_by == NOBODY and target.docked_with == NOBODY:
        oppose(battle, other, Post.HELM, Skill.PILOT)


@rule
def ram(battle: Battle, slot: int, other: int) -> None:
    _close_with(battle, slot, other)
    add_scale(battle, battle.ships[slot], battle.ships[other], False)
    throw(battle, Roll.RAM, slot)
    open_spends(battle, Roll.RAM, slot, other)


@rule
def conclude_ram(battle: Battle, slot: int, other: int) -> None:
    ship, target = battle.ships[slot], battle.ships[other]
    if not passed(battle):
        tell(battle, Event.MISSES, slot)
        return
    tell(battle, Event.RAMS, slot, other)
    blame(battle, slot)
    force = (ship.design.ram or ship.design.scale) + speed(ship)
    dealt = max(force - collision_armor(target), 0)
    share = 1 if bought(battle, Spend.FULL_RECOIL) else 4 if is_ram_protected(ship.design) else 2
    critical = bought(battle, Spend.RAM_CRITICAL) or out_of_control(target)
    target.under_fire = True
    harm_hull(battle, other, dealt, Ending.COLLISION)
    harm_hull(battle, slot, max(dealt // share, 1), Ending.COLLISION)
    if critical:
        inflict_critical(battle, other)
    if bought(battle, Spend.ENTANGLE) and ship.in_play and target.in_play:
        _join(battle, slot, other)
        ship.entangled = target.entangled = True
        tell(battle, Event.ENTANGLED, slot, other)


@rule
def _join(battle: Battle, slot: int, other: int) -> None:
    battle.ships[slot].docked_with, battle.ships[other].docked_with = other, slot
    battle.ships[slot].fitted_collar = True


@rule
def dock(battle: Battle, slot: int, other: int) -> None:
    agreed = battle.ships[slot].side == battle.ships[other].side
    if agreed:
        piloting(battle, slot, EASY)
    else:
        _close_with(battle, slot, other)
    if throw(battle, Roll.DOCK, slot):
        _join(battle, slot, other)
        tell(battle, Event.DOCKS, slot, other)
        if agreed:
            battle.ships[other].doors[Zone.HATCH] = Door.OPEN


@rule
def pull_free(battle: Battle, slot: int) -> None:
    piloting(battle, slot, HARD)
    if throw(battle, Roll.PULL_FREE, slot):
        undock(battle, slot)


@rule
def tears_free(battle: Battle, slot: int) -> bool:
    """Whether a ship that tries to move is clear of any collar."""
    if battle.ships[slot].docked_with == NOBODY:
        return True
    piloting(battle, slot, AVERAGE)
    return strain_collar(battle, slot)


@rule
def strain_collar(battle: Battle, slot: int) -> bool:
    """Throw the pilot's pool against the collar. True if it tears."""
    ship, other = battle.ships[slot], battle.ships[slot].docked_with
    if not out_of_control(battle.ships[other]):
        oppose(battle, other, Post.HELM, Skill.PILOT)
    if not throw(battle, Roll.TEAR_FREE, slot):
        return False
    collared = other if ship.fitted_collar else slot
    for owner in all_slots(battle):
        for person in range(battle.ships[owner].design.crew_count):
            member = battle.ships[owner].crew[person]
            if member.aboard == collared and member.zone == Zone.COLLAR:
                member.exposed = True
    undock(battle, slot)
    blame(battle, slot)
    harm_hull(battle, slot, 1, Ending.COLLISION)
    harm_hull(battle, other, 1, Ending.COLLISION)
    return True
