"""What must hold in every Trek position."""

from starfray.core.agenda import waiting_tasks
from starfray.core.names import NOBODY, Side
from starfray.core.sides import all_slots, count_in_play, ship_id, side_size
from starfray.errors import NO_SEQUEL, require
from starfray.trek.rules.damage import total
from starfray.trek.state import Battle
from starfray.trek.vocabulary import Ability, Decision, Feature, Goal, Step


def check(battle: Battle) -> None:
    rescue = battle.goal == Goal.RESCUE
    require(side_size(battle, Side.NEUTRAL) == rescue, "a rescue, and only a rescue, has a wreck")
    require(rescue or battle.survivors == 0, "survivors need a wreck")
    for slot in all_slots(battle):
        _check_ship(battle, slot)
    waiting = waiting_tasks(battle)
    if all(task.step not in (Step.OPEN, Step.INITIATIVE) for task in waiting):
        order = sorted(ship.initiative for ship in battle.ships[: battle.first_slot[Side.NEUTRAL]])
        require(order == list(range(len(order))), "initiative must number the ships from 0")
    if battle.ending == NOBODY:
        require(any(task.step == Step.ROUND for task in waiting), NO_SEQUEL)
        beaten = 0 in (count_in_play(battle, Side.RED), count_in_play(battle, Side.BLUE))
        mid_action = (
            any(task.step == Step.RESUME for task in waiting) and battle.last_loss != NOBODY
        )
        require(mid_action or not beaten, "each side needs a ship in play")
    for task in waiting:
        if task.decision == Decision.DIVIDE:
            left = total(battle.ships[task.ship].ratings)
            require(0 < task.amount < left, "damage to divide must be less than the ship has left")
        if task.decision == Decision.SHARE:
            left = battle.volley.firepower_left
            require(0 <= task.amount < left, "a share must be less than the Firepower that is left")


def _check_ship(battle: Battle, slot: int) -> None:
    ship, name = battle.ships[slot], ship_id(battle, slot)
    design = ship.design
    for ability in Ability:
        within = ship.ratings[ability] <= design.ratings[ability]
        require(within, f"{name} has more {ability.text} than its design")
    for left, officer in zip(ship.hit_points, design.officers, strict=True):
        require(left <= officer.hit_points, f"an officer of {name} has too many Hit Points")
    fighting = ship.in_play and ship.side != Side.NEUTRAL
    require(
        not fighting or total(ship.ratings) > 0, f"{name} is disabled, so it needs in_play = false"
    )
    require(ship.place <= battle.last_place, f"{name} lies beyond the last place")
    can_cloak = design.features[Feature.CLOAKING_DEVICE]
    require(can_cloak or not ship.cloaked, f"{name} has no cloaking device")
    if ship.towing != NOBODY:
        held = battle.ships[ship.towing]
        sound = held.towed_by == slot and held.in_play and ship.in_play and held.towing == NOBODY
        require(sound, f"{name} and the ship that it tows must name each other, and be in play")
    if ship.towed_by != NOBODY:
        require(battle.ships[ship.towed_by].towing == slot, f"nothing is towing {name}")
