"""The loops over a batch's rows. Each is compiled into one kernel for each ruleset."""

from __future__ import annotations

from typing import Any, NamedTuple

from starfray.core import hooks
from starfray.core.compiler import rule
from starfray.core.dice import advanced, below
from starfray.core.names import NOBODY, Names, Side
from starfray.core.orders import count_legal, is_legal, nth_legal, safe_action
from starfray.core.outcomes import is_over, lead
from starfray.core.records import MAX_SLOTS, Record, flag, many, number, part, real, stream
from starfray.core.resolver import MAX_INDEX, Plan, settle, start
from starfray.core.sides import flagship, number_in_side
from starfray.core.state import MAX_ACTIONS, MAX_ROUNDS, BattleState
from starfray.jit.machine import (
    add_at_once,
    copy_record,
    prefetch,
    read_afresh,
    reset,
    scale_and_clip,
    set_at_once,
    spread_bits,
)
from starfray.runtime.pilots import Pilot

MAX_RESTARTS = 1000
ALONE, LEADING, LINGERING = range(3)  # a thread's role in a job
PIECE = 64  # rows that a thread takes at a time
PATIENCE = 1 << 21  # looks at a counter before a thread gives up waiting: about a millisecond
TOGETHER = 32  # rows
LOOK_AHEAD = 2  # rows
CACHE_LINE = 64  # bytes


class Command(Names):
    """What a step does with a row."""

    ACT = "take its action"
    HOLD = "leave it as it is"
    BEGIN = "start one new battle"
    RESTART = "start new battles until one leaves the caller something to decide"
    LOOK = "take up a battle that was copied into it"


class Job(Names):
    STEP = "carry out each row's command"
    CHOOSE = "ask each row's pilot"
    OBSERVE = "show each row to its viewer"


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
    command: int = number(0, 127)
    pilot: list[int] = many(number(0, 127), 2)  # each side's
    asked: int = number(0, 127)  # the pilot that CHOOSE asks
    drawn: int = number(NOBODY, MAX_ACTIONS, default=NOBODY)  # what RANDOM will answer, if known
    viewer: int = number(0, MAX_SLOTS)  # the ship that OBSERVE observes from
    watcher: int = number(NOBODY, Side.BLUE, default=NOBODY)  # the side that is shown the end
    side: int = number(0, Side.BLUE)
    ship: int = number(0, 127)
    station: int = number(0, 127)


class Counter(Record):
    count: int = number(-(1 << 62), 1 << 62)
    rest_of_line: list[int] = many(number(0, 1 << 62), CACHE_LINE // 8 - 1)


class Share(Record):
    """A job whose rows threads share."""

    job: int = number(0, 1 << 62)
    untaken: Counter = part(Counter)  # rows
    unfinished: Counter = part(Counter)
    dismissed: Counter = part(Counter)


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
    final_views: Any
    mask: Any
    flags: Any  # the memory of `mask`, as records
    per_unit: Any  # 1 / scale, for each input
    share: Any  # one Share
    busy_lines: Any  # the offsets into a battle of the cache lines that most steps touch


@rule
def work_on_rows(rows: Rows, plan: Plan, role: int) -> int:
    """Do the job in `rows.share`. Returns whether every row is known to be finished."""
    count, share, waited = len(rows.status), rows.share[0], 0
    if role == ALONE:
        _work_on_piece(rows, plan, 0, count)
        return 1
    if role == LEADING:
        set_at_once(share.unfinished, count)
        set_at_once(share.untaken, count)
    piece = min(PIECE, count // 4 + 1)
    while waited < PATIENCE and not read_afresh(share.dismissed):
        waited += 1
        left = add_at_once(share.untaken, -piece) if read_afresh(share.untaken) > 0 else 0
        if left > 0:
            _work_on_piece(rows, plan, count - left, min(count - left + piece, count))
            add_at_once(share.unfinished, -min(piece, left))
            waited = 0
        if role == LEADING and read_afresh(share.unfinished) == 0:
            return 1
    return 0


@rule
def _work_on_piece(rows: Rows, plan: Plan, first: int, last: int) -> None:
    job = rows.share[0].job
    if job == Job.STEP:
        _step_rows(rows, plan, first, last)
    elif job == Job.CHOOSE:
        _choose_rows(rows, first, last)
    else:
        for row in range(first, last):
            _observe(rows, row, rows.status[row].viewer)


@rule
def _step_rows(rows: Rows, plan: Plan, first: int, last: int) -> None:
    """A few rows all play and then are all shown, so that each kind of code stays in the cache."""
    for begin in range(first, last, TOGETHER):
        for row in range(begin, min(begin + TOGETHER, last)):
            # A large batch outgrows the caches, so a later row is sent for while this one plays.
            _fetch_battle(rows, min(row + LOOK_AHEAD, last - 1), 0, len(rows.busy_lines))
            if rows.status[row].command != Command.HOLD:
                _play_row(rows, plan, row)
        for row in range(begin, min(begin + TOGETHER, last)):
            _fetch_view(rows, min(row + LOOK_AHEAD, last - 1))
            if rows.status[row].command != Command.HOLD:
                _show_row(rows, plan, row)


@rule
def _play_row(rows: Rows, plan: Plan, row: int) -> None:
    battle, status = rows.battles[row], rows.status[row]
    status.reward[Side.RED] = status.reward[Side.BLUE] = 0.0
    status.decisions = 0
    status.done = False
    status.viewer = _step(battle, status, plan, rows.actions[row])


@rule
def _show_row(rows: Rows, plan: Plan, row: int) -> None:
    battle, status = rows.battles[row], rows.status[row]
    _show(rows, row, status.viewer)
    if status.done and status.restarts:
        copy_record(rows.final_views[row], rows.views[row])
        _show(rows, row, _restart(battle, status, plan))
    # A caller who last asked for a random action is likely to again, and the battle is at hand.
    drawing = status.asked == Pilot.RANDOM and status.waiting
    status.drawn = _any_action(battle, advanced(status.randomness), False) if drawing else NOBODY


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
        settle(battle, pilots_action(battle, status, pilot))
        status.decisions += 1


@rule
def pilots_action(battle: BattleState, status: Status, pilot: int) -> int:
    if pilot == Pilot.SAFE:
        return safe_action(battle)
    status.randomness = advanced(status.randomness)
    if pilot < Pilot.SCRIPTED:
        return _any_action(battle, status.randomness, pilot == Pilot.RECKLESS)
    action = hooks.tactic(battle, pilot - Pilot.SCRIPTED, status.randomness)
    if is_legal(battle, action):
        return action
    if not battle.withheld:
        raise RuntimeError("A scripted tactic chose an illegal action.")
    return safe_action(battle)


@rule
def _any_action(battle: BattleState, randomness: int, giving_up: bool) -> int:
    count = count_legal(battle, giving_up)
    if count == 0:
        giving_up, count = True, count_legal(battle, True)
    return nth_legal(battle, below(randomness, count), giving_up)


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
def _choose_rows(rows: Rows, first: int, last: int) -> None:
    """Write into `actions` what the pilot that each row asks would do."""
    for row in range(first, last):
        battle, status = rows.battles[row], rows.status[row]
        if status.asked == Pilot.RANDOM and status.drawn != NOBODY:
            rows.actions[row], status.randomness = status.drawn, advanced(status.randomness)
        elif status.asked != Pilot.CALLER:
            _fetch_battle(rows, min(row + LOOK_AHEAD, last - 1), 0, len(rows.busy_lines))
            rows.actions[row] = (
                0 if is_over(battle) else pilots_action(battle, status, status.asked)
            )
        status.drawn = NOBODY


@rule
def guess_rows(rows: Rows, plan: Plan, count: int) -> int:
    """Put into each row a position that its decider cannot tell from the row's opening."""
    for row in range(count):
        battle, status = rows.battles[row], rows.status[row]
        dice = battle.dice
        copy_record(battle, plan.openings[status.setup])
        battle.dice, battle.table, status.drawn = dice, 0, NOBODY
        status.side = battle.ships[battle.task.ship].side
        hooks.redraw_hidden(battle, status.side)
    return 0


@rule
def find_illegal(rows: Rows, plan: Plan, count: int) -> int:
    """The first row whose action its mask forbids, or NOBODY."""
    for row in range(count):
        action = rows.actions[row]
        if not (0 <= action < rows.mask.shape[1] and rows.mask[row, action]):
            return row
    return NOBODY
