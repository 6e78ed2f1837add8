"""What a Trek captain sees. The rules hide nothing, not even a cloaked ship's range."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY, Side
from starfray.core.objectives import Mission, has_objectives, see_mission
from starfray.core.outcomes import lead, rounds_left
from starfray.core.records import Record, many, part, seen
from starfray.core.sides import ally_number, enemy_slots, number_in_side, side_slots
from starfray.core.state import MAX_SHIPS
from starfray.trek.rules.defenses import defenses_against, shields
from starfray.trek.rules.power import best_combat, jamming_against
from starfray.trek.rules.ranges import distance, forward, nearest_enemy, range_between, wreck
from starfray.trek.state import (
    ABILITIES,
    MAX_HIT_POINTS,
    MAX_OFFICER_RATING,
    MAX_OFFICERS,
    MAX_PLACE,
    MAX_POOL,
    MAX_RATING,
    MAX_SIZE_CLASS,
    Battle,
    Ship,
)
from starfray.trek.vocabulary import Ability, Act, Decision, Feature, Goal, Range, Station

ACTS, FEATURES = len(Act), len(Feature)
TURNS_FAR = "Its turns ended since an enemy was last within Torpedo range, up to 3."
MOST_DEFENSES = 2 * MAX_RATING  # under a cloak
MOST_POWER = MAX_SHIPS * MAX_OFFICERS  # the auxiliary dice of a whole fleet


class Vessel(Record):
    ratings: list[float] = many(seen("The current rating.", 5, MAX_RATING), Ability)
    defenses: float = seen(
        "Defenses dice now: halved by gaps, plus a cloak that holds.", 5, MOST_DEFENSES
    )
    auxiliary: float = seen("Auxiliary dice in hand.", 3, MAX_OFFICERS)
    officers: float = seen(
        "The sum of the ratings of the officers who are up.", 12, MAX_OFFICERS * MAX_OFFICER_RATING
    )
    cloaked: float = seen("1 if cloaked.")
    can_cloak: float = seen("1 if it has a cloaking device.")
    size_class: float = seen("Its size class.", 2, MAX_SIZE_CLASS)
    towed: float = seen("1 if it is in tow.")


class Contact(Vessel):
    """All 0 if the slot is empty or its ship is out of the fight."""

    present: float = seen("1 if the ship is in play.")
    distance: float = seen("Places between it and this ship.", 3, MAX_PLACE)
    ahead: float = seen("1 if pursuing moves toward it, -1 if fleeing does, 0 if alongside.")
    involved: float = seen("1 if it makes, or is the target of, the roll being made ready.")
    turns_far: float = seen(TURNS_FAR, 3)
    acts_later: float = seen("1 if it follows this ship in initiative; 0.5 until that is rolled.")


class Own(Vessel):
    features: list[float] = many(seen("1 if fitted."), Feature)
    attempted: list[float] = many(seen("1 if attempted in its latest turn."), Act)
    hit_points: float = seen("The fewest Hit Points of any officer who is up.", 12, MAX_HIT_POINTS)
    combat: float = seen("The best Combat of any officer who is up.", 3, MAX_OFFICER_RATING)
    coordinated: float = seen("1 if it may share its auxiliary dice.")
    jamming_to_beat: float = seen(
        "The enemy's jamming total, or 0 if it has broken through.",
        20,
        6 * (MAX_RATING + MOST_POWER),
    )
    towing: float = seen("1 if it has a vessel in tow.")
    room_behind: float = seen("Places that it could still flee.", 4, MAX_PLACE)
    turns_far: float = seen(TURNS_FAR, 3)
    kept_away: float = seen("1 if it has kept away, and so cannot win on points.")


class Wreck(Record):
    survivors: float = seen("People still on the wreck.", 40)
    distance: float = seen("Places between it and this ship.", 3, MAX_PLACE)
    ahead: float = seen("1 if pursuing moves toward it, -1 if fleeing does, 0 if alongside.")
    haven_ahead: float = seen(
        "Places that it must still be towed; negative if by fleeing.", 3, MAX_PLACE
    )
    towed: float = seen("1 if this ship's side tows it, -1 if the enemy does.")


class View(Record):
    decision: list[float] = many(seen("1 for the decision that the battle waits for."), Decision)
    station: list[float] = many(seen("1 for this side's station that makes it."), Station)
    rolling: list[float] = many(seen("1 for the act whose roll is being made ready."), Act)
    dice: float = seen("The dice of that roll so far.", 5, MAX_POOL)
    dice_against: float = seen("The dice that oppose it so far.", 5, MOST_DEFENSES + MOST_POWER)
    aimed: float = seen("1 if it is an aimed attack.")
    damage_to_divide: float = seen("Damage that is still to be divided.", 5, ABILITIES * MAX_RATING)
    firepower_left: float = seen(
        "Firepower not yet given to a target in this attack.", 5, MAX_RATING
    )
    range: list[float] = many(seen("1 for the range of the nearest enemy."), Range)
    rounds_left: float = seen("Rounds after this one, before the limit.", 30)
    lead: float = seen("This side's share of its starting strength, less the enemy's.")
    escape: float = seen("1 if this side must escape, -1 if it must stop an escape.")
    rescue: float = seen("1 if this side must make a rescue, -1 if it must stop one.")
    at_warp: float = seen("1 under the house rule speed=warp.")
    hindrance_off_total: float = seen("1 under the house rule hindrance=total.")
    open_boarding: float = seen("1 under the house rule boarding=open.")
    own: Own = part(Own)
    enemy: list[Contact] = many(part(Contact), MAX_SHIPS)
    ally: list[Contact] = many(part(Contact), MAX_SHIPS - 1)
    neutral: list[Wreck] = many(part(Wreck), 1)
    objective: Mission = part(Mission)


@rule
def observe(battle: Battle, ship: int, view: View) -> None:
    if has_objectives(battle):
        see_mission(battle, ship, view.objective)
    ahead = forward(battle, ship)
    _see_situation(battle, ship, view)
    _see_own(battle, ship, ahead, view.own)
    for other in enemy_slots(battle, ship):
        _see_contact(battle, ship, ahead, other, view.enemy[number_in_side(battle, other)])
    for other in side_slots(battle, battle.ships[ship].side):
        if other != ship:
            _see_contact(battle, ship, ahead, other, view.ally[ally_number(battle, ship, other)])
    if wreck(battle) != NOBODY:
        _see_wreck(battle, ship, ahead, view.neutral[0])


@rule
def _see_situation(battle: Battle, ship: int, view: View) -> None:
    task, attempt = battle.task, battle.attempt
    if task.decision != NOBODY:
        view.decision[task.decision] = 1
        view.station[task.station] = battle.ships[task.ship].side == battle.ships[ship].side
    if task.decision == Decision.DIVIDE:
        view.damage_to_divide = task.amount
    elif attempt.act != NOBODY and task.decision != Decision.NEXT_TARGET:
        view.rolling[attempt.act] = 1
        view.dice, view.dice_against = attempt.dice, attempt.against
        view.aimed = attempt.aim != NOBODY
    given = task.amount if task.decision == Decision.SHARE else 0
    view.firepower_left = battle.volley.firepower_left - given
    nearest = nearest_enemy(battle, ship)
    if nearest != NOBODY:
        view.range[range_between(battle, ship, nearest)] = 1
    as_red = 1 if battle.ships[ship].side == Side.RED else -1
    view.rounds_left = rounds_left(battle)
    view.lead = lead(battle, battle.ships[ship].side)
    view.escape = as_red * (battle.goal == Goal.ESCAPE)
    view.rescue = as_red * (battle.goal == Goal.RESCUE)
    view.at_warp = battle.rules.speed
    view.hindrance_off_total = battle.rules.hindrance
    view.open_boarding = battle.rules.boarding


@rule
def _see_vessel(ship: Ship, vessel: Vessel) -> None:
    for ability in range(ABILITIES):
        vessel.ratings[ability] = ship.ratings[ability]
    officers = 0
    for officer in range(ship.design.officer_count):
        if ship.hit_points[officer] > 0:
            officers += ship.design.officers[officer].rating
    vessel.officers = officers
    vessel.auxiliary = ship.auxiliary
    vessel.cloaked = ship.cloaked
    vessel.can_cloak = ship.design.features[Feature.CLOAKING_DEVICE]
    vessel.size_class = ship.design.size_class
    vessel.towed = ship.towed_by != NOBODY


@rule
def _see_own(battle: Battle, slot: int, ahead: int, own: Own) -> None:
    ship = battle.ships[slot]
    if not ship.in_play:
        return
    _see_vessel(ship, own)
    own.defenses = shields(ship) + ship.cloaked * ship.ratings[Ability.FIREPOWER]
    for feature in range(FEATURES):
        own.features[feature] = ship.design.features[feature]
    for act in range(ACTS):
        own.attempted[act] = ship.attempted[act]
    fewest = 0
    for hit_points in ship.hit_points:
        if hit_points > 0 and (fewest == 0 or hit_points < fewest):
            fewest = hit_points
    own.hit_points = fewest
    own.combat = best_combat(ship)
    own.coordinated = ship.coordinated
    jamming = jamming_against(battle, slot)
    own.jamming_to_beat = jamming if ship.signal < jamming else 0
    own.towing = ship.towing != NOBODY
    own.room_behind = ship.place if ahead > 0 else battle.last_place - ship.place
    own.turns_far = ship.turns_far
    own.kept_away = ship.kept_away


@rule
def _bearing(battle: Battle, ship: int, ahead: int, other: int) -> int:
    offset = (battle.ships[other].place - battle.ships[ship].place) * ahead
    return max(-1, min(offset, 1))


@rule
def _see_contact(battle: Battle, ship: int, ahead: int, slot: int, contact: Contact) -> None:
    other = battle.ships[slot]
    if not other.in_play:
        return
    _see_vessel(other, contact)
    contact.defenses = defenses_against(battle, slot, ship)
    contact.present = 1
    contact.distance = distance(battle, ship, slot)
    contact.ahead = _bearing(battle, ship, ahead, slot)
    contact.involved = slot in (battle.attempt.ship, battle.attempt.target)
    contact.turns_far = other.turns_far
    behind = other.initiative - battle.ships[ship].initiative
    contact.acts_later = 1.0 if behind > 0 else 0.0 if behind < 0 else 0.5


@rule
def _see_wreck(battle: Battle, ship: int, ahead: int, view: Wreck) -> None:
    hulk = battle.ships[wreck(battle)]
    view.survivors = battle.survivors
    view.distance = distance(battle, ship, wreck(battle))
    view.ahead = _bearing(battle, ship, ahead, wreck(battle))
    view.haven_ahead = (battle.haven - hulk.place) * ahead
    if hulk.towed_by != NOBODY:
        view.towed = 1 if battle.ships[hulk.towed_by].side == battle.ships[ship].side else -1
