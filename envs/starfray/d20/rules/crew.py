"""What a ship and its crew are fit to do, and their skill checks."""

from starfray.core.compiler import rule
from starfray.core.dice import roll
from starfray.core.names import NOBODY
from starfray.core.sides import enemy_slots, side_slots
from starfray.d20.rules.cloaks import is_holding, known_range
from starfray.d20.state import HIT_POINTS_PER_DIE, Battle, Ship
from starfray.d20.vocabulary import Condition, Hold
from starfray.d20.vocabulary.equipment import DEXTERITY, SKILL, Quality, System

FAR = 1000


@rule
def full_hit_points(battle: Battle, ship: Ship) -> int:
    per_die, design = battle.rules.hit_points_per_die, ship.design
    return max(
        design.hit_dice * per_die + design.extra_hit_points * per_die // HIT_POINTS_PER_DIE, 1
    )


@rule
def dexterity(ship: Ship) -> int:
    return DEXTERITY[ship.design.crew_quality] + ship.design.extra_dexterity


@rule
def mends_itself(ship: Ship) -> bool:
    return ship.working[System.NANITE_REPAIR_ARRAY] > 0 and ship.working[System.DAMAGE_CONTROL] > 0


@rule
def in_fight(ship: Ship) -> bool:
    """Whether it can attack, now or after repairs."""
    return ship.in_play and ship.crew > 0 and (ship.hit_points[0] >= 0 or mends_itself(ship))


@rule
def can_act(ship: Ship) -> bool:
    out_cold = ship.conditions[Condition.DAZED] + ship.conditions[Condition.STUNNED] > 0
    return ship.in_play and ship.hit_points[0] >= 0 and not out_cold


@rule
def has_gunners(ship: Ship) -> bool:
    """Only its commander attacks for a wing, and a lost one is not replaced until its next turn."""
    return ship.crew > 0 and not ship.leaderless


@rule
def exert(ship: Ship) -> None:
    """A strenuous action costs a hit point only if the ship was disabled when it took it."""
    ship.turn.strained |= ship.hit_points[0] == 0


@rule
def is_piloted(ship: Ship) -> bool:
    return ship.crew > 0 and not ship.on_autopilot and ship.conditions[Condition.STUNNED] == 0


@rule
def is_blinded(ship: Ship) -> bool:
    return ship.conditions[Condition.BLINDED] > 0 or not ship.working[System.SENSORS]


@rule
def _is_held_by(battle: Battle, slot: int, hold: int) -> bool:
    if battle.ships[slot].holders > 0:
        for other in enemy_slots(battle, slot):
            if battle.ships[other].holding == slot and battle.ships[other].hold == hold:
                return True
    return False


@rule
def is_grappled(battle: Battle, slot: int) -> bool:
    ship = battle.ships[slot]
    latched_on = is_holding(ship) and ship.hold == Hold.GRAPPLERS
    return latched_on or _is_held_by(battle, slot, Hold.GRAPPLERS)


@rule
def _size_held(battle: Battle, ship: Ship) -> int:
    if ship.held_hazard != NOBODY:
        return battle.hazards[ship.held_hazard].size
    return battle.ships[ship.holding].design.size


@rule
def is_immobilized(battle: Battle, slot: int) -> bool:
    """A tractor beam pins its target, and its user too unless that is the larger."""
    ship = battle.ships[slot]
    beaming = is_holding(ship) and ship.hold == Hold.TRACTOR_BEAM
    if beaming and ship.design.size <= _size_held(battle, ship):
        return True
    return _is_held_by(battle, slot, Hold.TRACTOR_BEAM)


@rule
def is_pinned(battle: Battle, slot: int) -> bool:
    ship = battle.ships[slot]
    if ship.holders == 0 and not is_holding(ship):
        return False
    return is_grappled(battle, slot) or is_immobilized(battle, slot)


@rule
def speed(battle: Battle, slot: int) -> int:
    """Squares for one move action, which is 0 for a ship that cannot move."""
    ship = battle.ships[slot]
    steered = ship.crew > 0 or ship.working[System.AUTOPILOT] > 0
    if not (can_act(ship) and steered) or ship.sails_wrecked or is_pinned(battle, slot):
        return 0
    left = max(ship.design.speed - ship.speed_lost, 0)
    return left // 2 if ship.conditions[Condition.ENTANGLED] else left


@rule
def handicap(ship: Ship) -> int:
    """The penalty on attacks and checks alike."""
    penalty = -2 if ship.conditions[Condition.SHAKEN] else 0
    if 2 * ship.crew < ship.design.crew:
        penalty -= 4 if 4 * ship.crew < ship.design.crew else 2
    if ship.conditions[Condition.WEIGHTLESS] and ship.design.crew_quality == Quality.UNTRAINED:
        penalty -= 4
    return penalty


@rule
def skill(ship: Ship) -> int:
    trained = SKILL[ship.design.crew_quality] + ship.design.extra_skill
    return (trained if ship.crew > 0 else 0) + handicap(ship)


@rule
def check(battle: Battle, slot: int, purpose: int, dc: int, bonus: int = 0) -> bool:
    """A skill check, in which a natural 1 or 20 is nothing special."""
    return bool(roll(battle, purpose, slot, 1, 20, skill(battle.ships[slot]) + bonus) >= dc)


@rule
def beats(
    battle: Battle,
    slot: int,
    purpose: int,
    modifier: int,
    total: int,
    other: int,
    other_purpose: int,
    other_modifier: int,
) -> bool:
    """Whether a check that came to `total` beats the other ship's, which is rolled here.

    A tie goes to the abler crew, and between equals both roll again.
    """
    abler = dexterity(battle.ships[slot]) - dexterity(battle.ships[other])
    while True:
        margin = total - roll(battle, other_purpose, other, 1, 20, other_modifier)
        if margin != 0 or abler != 0:
            return margin > 0 or (margin == 0 and abler > 0)
        total = roll(battle, purpose, slot, 1, 20, modifier)


@rule
def wins_contest(battle: Battle, slot: int, purpose: int, other: int, other_purpose: int) -> bool:
    modifier, against = skill(battle.ships[slot]), skill(battle.ships[other])
    total = roll(battle, purpose, slot, 1, 20, modifier)
    return beats(battle, slot, purpose, modifier, total, other, other_purpose, against)


@rule
def nearest_enemy(battle: Battle, slot: int) -> int:
    """The nearest that is still in the fight, as far as the ship knows, or NOBODY."""
    nearest, least = NOBODY, FAR
    for other in enemy_slots(battle, slot):
        if in_fight(battle.ships[other]):
            apart = known_range(battle, slot, other)
            if apart < least:
                nearest, least = other, apart
    return nearest


@rule
def has_ally(battle: Battle, slot: int) -> bool:
    for other in side_slots(battle, battle.ships[slot].side):
        if other != slot and in_fight(battle.ships[other]):
            return True
    return False
