"""The loops over a batch's rows. Each is compiled into one kernel for each ruleset."""

from __future__ import annotations

from typing import Any, NamedTuple

from starfray.core import hooks
from starfray.core.compiler import rule
from starfray.core.dice import advanced, below
from starfray.core.names import NOBODY, Names, Side
from starfray.core.orders import count_legal, is_legal, nth_legal, safe_action
from starfray.core.outcomes import is_over, lead
from starfray.core.records import MAX_SLOTS, Record, flag, many, number, real, stream
from starfray.core.resolver import MAX_INDEX, Plan, settle, start
from starfray.core.sides import flagship, number_in_side
from starfray.core.state import MAX_ROUNDS, BattleState
from starfray.jit.machine import copy_record, prefetch, reset, scale_and_clip, spread_bits
from starfray.runtime.pilots import Pilot

MAX_RESTARTS = 1000
LOOK_AHEAD = 2  # rows
CACHE_LINE = 64  # bytes
AGENDA_OFFSET = BattleState.offset_of("agenda")


class Command(Names):
    """What a step does with a row."""

    ACT = "take its action"
    HOLD = "leave it as it is"
    BEGIN = "start one new battle"
    RESTART = "start new battles until one leaves the caller something to decide"
    LOOK = "take up a battle that was copied into it"


class Status(Record):
    """How one row is played, and what its last step led to."""

    randomness: int = stream()  # for random play and tactics, so that they leave the dice alone
    reward: list[float] = many(real(-1e6, 1e6), 2)
    shaping: float = real(0, 1e3)
    lead: float = real(-1, 1)  # red's, when shaping was last paid
    setup: int = number(0, MAX_INDEX)
    decisions: int = number(0, 1 << 30)
    rounds: int = number(0, MAX_ROUNDS)
    ending: int = number(NOBODY, 127, default=NOBODY)
    winner: int = number(NOBODY, Side.BLUE, default=NOBODY)
    done: bool = flag()
    restarts: bool = flag()  # by itself, when its battle ends
    waiting: bool = flag()  # for the caller to decide
    withheld: bool = flag()  # some legal actions are off offer at this decision
    command: int = number(0, 127)
    pilot: list[int] = many(number(0, 127), 2)  # each side's
    asked: int = number(0, 127)  # the pilot that `choose_rows` asks
    viewer: int = number(0, MAX_SLOTS)  # the ship that `observe_rows` observes from
    watcher: int = number(NOBODY, Side.BLUE, default=NOBODY)  # the side that is shown the end
    side: int = number(0, Side.BLUE)
    ship: int = number(0, 127)
    station: int = number(0, 127)


REPORTED = (
    *("waiting", "side", "ship", "station"),
    *("reward", "decisions", "done", "ending", "winner", "rounds"),
)


class Rows(NamedTuple):
    battles: Any
    status: Any
    actions: Any
    views: Any  # the memory of `obs`, as the ruleset's observation records
    obs: Any
    final_obs: Any
    mask: Any
    flags: Any  # the memory of `mask`, as records
    per_unit: Any  # 1 / scale, for each input
    busy_lines: Any  # the offsets into a battle of the cache lines that most steps touch


@rule
def step_rows(arguments: tuple[Rows, Plan], first: int, last: int) -> int:
    rows, plan = arguments
    for row in range(first, last):
        battle, status = rows.battles[row], rows.status[row]
        if status.command == Command.HOLD:
            continue
        # A large batch outgrows the caches, so a later row is sent for while this one plays. It
        # is sent for in parts, since a processor stalls with too many lines on their way.
        later, lines = min(row + LOOK_AHEAD, last - 1), len(rows.busy_lines)
        _fetch_battle(rows, later, 0, lines // 2)
        status.reward[Side.RED] = status.reward[Side.BLUE] = 0.0
        status.decisions = 0
        status.done = status.withheld = False
        viewer = _step(battle, status, plan, rows.actions[row])
        _fetch_battle(rows, later, lines // 2, lines)
        _show(rows, row, viewer)
        _fetch_view(rows, later)
        if status.done and status.restarts:
            for index in range(rows.obs.shape[1]):
                rows.final_obs[row, index] = rows.obs[row, index]
            _show(rows, row, _restart(battle, status, plan))
    return 0


@rule
def _fetch_battle(rows: Rows, row: int, first_line: int, last_line: int) -> None:
    for line in range(first_line, last_line):
        prefetch(rows.battles[row], rows.busy_lines[line])


@rule
def _fetch_view(rows: Rows, row: int) -> None:
    for offset in range(0, rows.obs.strides[0], CACHE_LINE):
        prefetch(rows.views[row], offset)


@rule
def _step(battle: BattleState, status: Status, plan: Plan, action: int) -> int:
    """Play one row on to the caller's next decision. Returns the ship to observe from."""
    viewer = 0
    if status.command == Command.ACT:
        viewer = max(battle.task.ship, 0)
        status.decisions += 1
        settle(battle, action)
    elif status.command == Command.RESTART:
        return _restart(battle, status, plan)
    elif status.command == Command.BEGIN:
        _begin(battle, status, plan)
    else:
        status.lead = lead(battle, Side.RED)
    _fly_scripts(battle, status)
    _pay(battle, status)
    if not status.done:
        return battle.task.ship
    return viewer if status.watcher == NOBODY else flagship(battle, status.watcher)


@rule
def _begin(battle: BattleState, status: Status, plan: Plan) -> None:
    start(battle, plan, status.setup)
    if status.shaping:
        status.lead = lead(battle, Side.RED)


@rule
def _restart(battle: BattleState, status: Status, plan: Plan) -> int:
    for _ in range(MAX_RESTARTS):
        _begin(battle, status, plan)
        _fly_scripts(battle, status)
        if not is_over(battle):
            return battle.task.ship
    raise ValueError("These ships' battles end before there is anything to decide.")


@rule
def _fly_scripts(battle: BattleState, status: Status) -> None:
    while not is_over(battle):
        pilot = status.pilot[battle.ships[battle.task.ship].side]
        if pilot == Pilot.CALLER:
            return
        settle(battle, _choose(battle, status, pilot))
        status.decisions += 1


@rule
def _choose(battle: BattleState, status: Status, pilot: int) -> int:
    if pilot == Pilot.SAFE:
        return safe_action(battle)
    status.randomness = advanced(status.randomness)
    if pilot < Pilot.SCRIPTED:
        giving_up, count = False, count_legal(battle, False)
        if pilot == Pilot.RECKLESS or count == 0:
            giving_up, count = True, count_legal(battle, True)
        return nth_legal(battle, below(status.randomness, count), giving_up)
    action = hooks.tactic(battle, pilot - Pilot.SCRIPTED, status.randomness)
    if is_legal(battle, action):
        return action
    if not status.withheld:
        raise RuntimeError("A scripted tactic chose an illegal action.")
    return safe_action(battle)


@rule
def _pay(battle: BattleState, status: Status) -> None:
    reward = battle.red_reward
    if status.shaping:
        red_lead = lead(battle, Side.RED)
        if red_lead == 0 and battle.culprit != NOBODY:
            red_lead = battle.red_reward  # taking both sides down wins back no lead
        reward += status.shaping * (red_lead - status.lead)
        status.lead = red_lead
    status.reward[Side.RED], status.reward[Side.BLUE] = reward, 0.0 - reward
    if is_over(battle):
        status.done = True
        status.ending, status.rounds = battle.ending, battle.round
        result = battle.red_reward
        status.winner = NOBODY if result == 0 else Side.RED if result > 0 else Side.BLUE


@rule
def _show(rows: Rows, row: int, viewer: int) -> None:
    battle, status = rows.battles[row], rows.status[row]
    status.waiting = not is_over(battle)
    status.side = battle.ships[viewer].side
    status.ship = number_in_side(battle, viewer)
    status.station = battle.task.station
    _observe(rows, row, viewer)
    spread_bits(rows.flags[row], battle.legal)


@rule
def _observe(rows: Rows, row: int, viewer: int) -> None:
    reset(rows.views[row])
    hooks.observe(rows.battles[row], viewer, rows.views[row])
    scale_and_clip(rows.obs[row], rows.per_unit)


@rule
def observe_rows(arguments: tuple[Rows], first: int, last: int) -> int:
    rows = arguments[0]
    for row in range(first, last):
        _observe(rows, row, rows.status[row].viewer)
    return 0


@rule
def choose_rows(arguments: tuple[Rows], first: int, last: int) -> int:
    """Write into `actions` what the pilot that each row asks would do."""
    rows = arguments[0]
    for row in range(first, last):
        if row + 4 * LOOK_AHEAD < last:
            for offset in range(0, AGENDA_OFFSET + CACHE_LINE, CACHE_LINE):
                prefetch(rows.battles[row + 4 * LOOK_AHEAD], offset)
        battle, status = rows.battles[row], rows.status[row]
        if status.asked != Pilot.CALLER:
            rows.actions[row] = 0 if is_over(battle) else _choose(battle, status, status.asked)
    return 0


@rule
def guess_rows(arguments: tuple[Rows, Plan], first: int, last: int) -> int:
    """Put into each row a position that its decider cannot tell from the row's opening."""
    rows, plan = arguments
    for row in range(first, last):
        battle, status = rows.battles[row], rows.status[row]
        dice = battle.dice
        copy_record(battle, plan.openings[status.setup])
        battle.dice, battle.table = dice, 0
        status.side = battle.ships[battle.task.ship].side
        hooks.redraw_hidden(battle, status.side)
    return 0


@rule
def find_illegal(arguments: tuple[Rows], first: int, last: int) -> int:
    """The first row whose action its mask forbids, or NOBODY."""
    rows = arguments[0]
    for row in range(first, last):
        action = rows.actions[row]
        if not (0 <= action < rows.mask.shape[1] and rows.mask[row, action]):
            return row
    return NOBODY
