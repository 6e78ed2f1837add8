"""Astrogation, Medical and Support, and the captain."""

from starfray.core.compiler import rule
from starfray.core.names import NOBODY
from starfray.drifters.rules.chases import gain_ground
from starfray.drifters.rules.combat.damage import start_drifting
from starfray.drifters.rules.crew import holder, push
from starfray.drifters.rules.dice import as_ordered, man_station, throw
from starfray.drifters.rules.stations.helm import may, slide
from starfray.drifters.rules.systems import tell
from starfray.drifters.state import AVERAGE, EASY, HARD, MAX_COUNT, Battle
from starfray.drifters.vocabulary import GRID, Move, Post, Skill
from starfray.drifters.vocabulary.events import Event
from starfray.drifters.vocabulary.rolls import Roll

TREATMENT = 2  # Wounds healed, on top of the net Successes


@rule
def plot_course(battle: Battle, slot: int) -> None:
    """Or Recalculate one that was lost to jamming."""
    ship = battle.ships[slot]
    as_ordered(battle, slot, Skill.ASTROGATION, EASY if ship.course_lost else AVERAGE)
    if throw(battle, Roll.PLOT, slot):
        ship.course_plotted, ship.course_lost = True, False
        tell(battle, Event.PLOTS, slot)
        if ship.chase.running and may(ship, Move.CHASE):
            gain_ground(battle, slot, 0)  # the tally may already meet the lower target


@rule
def _exits_well(battle: Battle, slot: int, difficulty: int) -> bool:
    astrogator = holder(battle.ships[slot], Post.ASTROGATION)
    if astrogator == NOBODY:
        return False
    man_station(battle, slot, astrogator, Post.ASTROGATION, Skill.ASTROGATION, difficulty, GRID)
    return throw(battle, Roll.EXIT, slot)


@rule
def offset_exit(battle: Battle, slot: int, closer: bool) -> None:
    if _exits_well(battle, slot, AVERAGE):
        slide(battle, slot, closer)


@rule
def emergency_exit(battle: Battle, slot: int) -> None:
    if not _exits_well(battle, slot, HARD):
        start_drifting(battle, slot)


@rule
def lend_a_die(battle: Battle, event: int, slot: int, person: int) -> None:
    """Direct Focus, a medic's Coordinate, or anyone's assistance."""
    given = battle.ships[slot].crew[person].this_round
    given.help = min(given.help + 1, MAX_COUNT)
    tell(battle, event, slot, NOBODY, person)


@rule
def override(battle: Battle, slot: int) -> None:
    battle.ships[slot].override_used = battle.turn.override = True
    battle.turn.overridden = battle.order.choice
    push(battle, slot, battle.order.person)


@rule
def treat(battle: Battle, slot: int, patient: int) -> None:
    member = battle.ships[slot].crew[patient]
    member.treated = True
    as_ordered(battle, slot, Skill.MEDICINE, AVERAGE)
    if throw(battle, Roll.TREAT, slot):
        member.wounds = max(member.wounds - TREATMENT - battle.result.successes, 0)
        tell(battle, Event.HEALS, slot, NOBODY, patient, member.wounds)


@rule
def triage(battle: Battle, slot: int, patient: int) -> None:
    ship = battle.ships[slot]
    as_ordered(battle, slot, Skill.MEDICINE, HARD)
    if throw(battle, Roll.TRIAGE, slot):
        ship.crew[patient].wounds = ship.design.crew[patient].wound_points - 1
        tell(battle, Event.HEALS, slot, NOBODY, patient, ship.crew[patient].wounds)
