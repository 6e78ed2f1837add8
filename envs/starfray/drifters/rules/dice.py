"""Narrative dice: building a pool and rolling it.

A check is `gather` or `man_station`, then whatever the rule adds to `battle.pool` and
`battle.modifiers`, then `throw`, which leaves the net symbols in `battle.result`.
"""

import numpy as np

from starfray.core.compiler import rule
from starfray.core.dice import die, open_roll
from starfray.core.events import EVERYONE, emit
from starfray.core.names import NOBODY
from starfray.core.packing import has
from starfray.drifters.rules.crew import holder, is_short_handed, training
from starfray.drifters.rules.stations.ai import assists, call_on_ai
from starfray.drifters.rules.systems import (
    audience_of,
    confidants_of,
    handling,
    heat_tier,
    impairment,
    tell,
    works,
)
from starfray.drifters.state import AVERAGE, HARDEST, MAX_COUNT, Battle, Ship
from starfray.drifters.vocabulary import (
    GRID,
    Die,
    Donor,
    Face,
    Post,
    Skill,
    System,
    Talent,
)
from starfray.drifters.vocabulary.events import Event
from starfray.drifters.vocabulary.rolls import Roll
from starfray.jit.machine import reset

SIDES = (12, 8, 6, 12, 8, 6)  # by Die
NUMBERED = len(Die)  # the kind of an ordinary die
BOON_LIMIT = 2
MOST_OF_A_KIND = 20  # dice
# Work that would tell of a ship's Heat and damage, and so is rolled out of the enemy's sight.
BELOW_DECKS = tuple(
    map(
        int,
        (Roll.REPAIR, Roll.REPAIR_CRITICAL, Roll.REROUTE, Roll.DAMAGE_CONTROL, Roll.MANAGE_HEAT),
    )
)
SUCCESSES_ON = np.array([face.successes for face in Face], np.int64)
BOONS_ON = np.array([face.boons for face in Face], np.int64)


@rule
def bare_pool(battle: Battle, mastery: int, ability: int, difficulty: int) -> None:
    """A pool that no person stands behind."""
    reset(battle.pool)
    reset(battle.modifiers)
    battle.pool.mastery, battle.pool.ability, battle.pool.trial = mastery, ability, difficulty


@rule
def _dice_of(ship: Ship, person: int, skill: int) -> tuple[int, int]:
    ranks, gift = training(ship, person, skill)
    return min(ranks, gift), abs(ranks - gift)


@rule
def gather(battle: Battle, slot: int, person: int, skill: int, difficulty: int) -> None:
    """One person's own dice, with the help that was waiting for their next check."""
    ship = battle.ships[slot]
    member, talents = ship.crew[person], ship.design.crew[person].talents
    mastery, ability = _dice_of(ship, person, skill)
    bare_pool(battle, mastery, ability, difficulty)
    battle.modifiers.skill, battle.modifiers.person = skill, person
    battle.modifiers.aid, member.this_round.help = member.this_round.help, 0
    battle.pool.bane = member.disoriented
    if skill == Skill.CRAFT:
        battle.pool.boon = has(talents, Talent.ENGINEERS_KIT)
    elif skill == Skill.GUNNERY and not member.has_gunned:
        battle.pool.boon, member.has_gunned = has(talents, Talent.FIRE_CONTROL), True


@rule
def man_station(
    battle: Battle, slot: int, person: int, post: int, skill: int, difficulty: int, system: int
) -> None:
    """A check made at a post, through one of the ship's systems or, for GRID, none."""
    ship, pool, modifiers = battle.ships[slot], battle.pool, battle.modifiers
    gather(battle, slot, person, skill, difficulty)
    tier = heat_tier(ship)
    modifiers.at_station = True
    modifiers.steps = impairment(ship, system) > 0
    modifiers.upgrades = int(ship.critical_count > 0) + int(tier > 0)
    pool.bane += min(tier, 2) + int(ship.crew[person].post != post) + ship.lurching
    pool.bane += is_short_handed(ship, slot)
    ship.lurching = False
    if system != GRID:
        pool.bane += has(ship.rerouted, system)
    if skill == Skill.PILOT:
        modifiers.steps += ship.drifting
        pool.bane += has(ship.rerouted, System.ENGINE) + (ship.this_round.donor == Donor.ENGINE)
    elif skill == Skill.GUNNERY:
        pool.bane += ship.this_round.donor == Donor.WEAPONS
    elif skill == Skill.ELECTRONICS:
        pool.bane += ship.this_round.donor == Donor.SENSORS


@rule
def as_ordered(battle: Battle, slot: int, skill: int, difficulty: int, system: int = GRID) -> None:
    """The check for the order that is being carried out."""
    man_station(battle, slot, battle.order.person, battle.order.post, skill, difficulty, system)
    call_on_ai(battle, slot, battle.order.post)


@rule
def use_relay(battle: Battle, ship: Ship) -> None:
    """For a check that finds, locks or fires on an enemy."""
    battle.modifiers.relief += ship.relayed
    ship.relayed = False


@rule
def add_handling(battle: Battle, ship: Ship) -> None:
    battle.pool.boon += max(handling(ship), 0)
    battle.pool.bane += max(-handling(ship), 0)


@rule
def piloting(battle: Battle, slot: int, difficulty: int = AVERAGE) -> None:
    """A Pilot check for the order that is being carried out."""
    as_ordered(battle, slot, Skill.PILOT, difficulty, System.HELM)
    add_handling(battle, battle.ships[slot])


@rule
def take_the_helm(battle: Battle, slot: int, difficulty: int) -> bool:
    """The pool of a Pilot check that is forced on a ship. False if nobody can roll it."""
    ship = battle.ships[slot]
    pilot = holder(ship, Post.HELM)
    if pilot == NOBODY or not works(ship, System.HELM):
        reset(battle.result)
        return False
    man_station(battle, slot, pilot, Post.HELM, Skill.PILOT, difficulty, System.HELM)
    add_handling(battle, ship)
    return True


@rule
def pilot_passes(battle: Battle, purpose: int, slot: int, difficulty: int, banes: int = 0) -> bool:
    if not take_the_helm(battle, slot, difficulty):
        return False
    battle.pool.bane += banes
    return throw(battle, purpose, slot)


@rule
def oppose(battle: Battle, other: int, post: int, skill: int) -> None:
    """Set the dice of whoever holds that post against the pool, in place of its difficulty."""
    person = holder(battle.ships[other], post)
    if person != NOBODY:
        battle.pool.peril, battle.pool.trial = _dice_of(battle.ships[other], person, skill)
        battle.modifiers.opposed = True


@rule
def finish_pool(battle: Battle, purpose: int, ship: Ship) -> None:
    pool, modifiers = battle.pool, battle.modifiers
    ceiling = max(HARDEST, pool.trial + 1) if modifiers.opposed else HARDEST
    pool.trial = max(min(pool.trial + modifiers.steps, ceiling), 0)
    for _ in range(modifiers.upgrades):
        if pool.trial > 0:
            pool.trial, pool.peril = pool.trial - 1, pool.peril + 1
        else:
            pool.trial += 1
    could_gain = modifiers.opposed or pool.trial > 0
    if modifiers.at_station and could_gain and assists(ship, modifiers):
        if modifiers.opposed:
            modifiers.aid += 1
        else:
            pool.trial -= 1
    limited = purpose in (Roll.ATTACK, Roll.SUPPRESS, Roll.RAM, Roll.SHOOT)
    pool.boon += min(modifiers.aid, BOON_LIMIT if limited else MOST_OF_A_KIND)
    pool.bane = max(min(pool.bane - modifiers.relief, MOST_OF_A_KIND), 0)


@rule
def _watchers(battle: Battle, purpose: int, slot: int) -> int:
    return confidants_of(battle, slot) if purpose in BELOW_DECKS else audience_of(battle, slot)


@rule
def _roll_pool(battle: Battle, purpose: int, slot: int) -> None:
    pool, result = battle.pool, battle.result
    reset(result)
    audience = _watchers(battle, purpose, slot) if battle.table else EVERYONE
    open_roll(battle, purpose, slot, 0, audience)
    successes = boons = 0
    counts = (pool.mastery, pool.ability, pool.boon, pool.peril, pool.trial, pool.bane)
    for kind in range(len(counts)):
        for _ in range(counts[kind]):
            face = battle.die_faces[kind].faces[die(battle, SIDES[kind], kind) - 1]
            successes += SUCCESSES_ON[face]
            boons += BOONS_ON[face]
            result.breakthroughs += face == Face.BREAKTHROUGH
            result.calamities += face == Face.CALAMITY
    result.successes = max(min(successes, MAX_COUNT), -MAX_COUNT)
    result.boons, result.banes = min(max(boons, 0), MAX_COUNT), min(max(-boons, 0), MAX_COUNT)
    extra = min(result.breakthroughs, 1) + 2 * min(result.calamities, 1)
    emit(battle, Event.RESULT, slot, NOBODY, successes, boons, extra, audience)


@rule
def throw(battle: Battle, purpose: int, slot: int) -> bool:
    """Finish the pool and roll it. True if the check passes."""
    finish_pool(battle, purpose, battle.ships[slot])
    _roll_pool(battle, purpose, slot)
    turn = battle.turn
    watched = turn.override and turn.ship == slot and turn.overridden == battle.modifiers.person
    if watched and battle.result.successes < 1:
        turn.override = False
        tell(battle, Event.OVERRIDE, slot)
        _roll_pool(battle, purpose, slot)
    return battle.result.successes >= 1


@rule
def plain_roll(battle: Battle, purpose: int, slot: int, sides: int, modifier: int = 0) -> int:
    """One numbered die, which the enemy sees only if it has scanned the ship."""
    open_roll(battle, purpose, slot, modifier, confidants_of(battle, slot))
    return die(battle, sides, NUMBERED) + modifier
