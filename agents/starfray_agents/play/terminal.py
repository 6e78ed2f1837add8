"""A fight in the terminal."""

from __future__ import annotations

from itertools import groupby

from rich import box
from rich.console import Console
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from starfray.core.names import tidy_key
from starfray_agents.play.fight import Fight
from starfray_agents.play.frames import Choice, Frame, Prompt, ShownShip

COLUMNS, ROWS = 76, 13  # of the map
CELL = 10, 22  # the pixels that a character stands for
ARROWS = ">\\v/<\\^/"  # by eighths of a turn, clockwise from the right
STYLES = {"red": "bright_red", "blue": "bright_blue", "neutral": "white"}
HELP = "Type an order's number or name, ? for advice, s for the ships, or q to stop."
ADVISED = 5  # orders


class Terminal:
    """Names go out as `Text`, which takes no markup."""

    def __init__(self, fight: Fight) -> None:
        self.fight, self.console = fight, Console(highlight=False)
        self.size = COLUMNS * CELL[0], ROWS * CELL[1]
        self.shown: Frame | None = None

    def play(self) -> None:
        fight = self.fight
        self._say(f"You fly {fight.side}, against {fight.captain.name}. {HELP}", "bold")
        frames = fight.open()
        while True:
            self._narrate(frames)
            if fight.over:
                return
            prompt = fight.prompt()
            if prompt is None:
                frames = fight.carry_on()
            elif order := self._ask(prompt):
                frames = fight.order(order.name)
            else:
                fight.stopped = True
                return self._say("The battle is broken off.")

    def _say(self, words: str, style: str = "") -> None:
        self.console.print(Text(words, style))

    def _narrate(self, frames: list[Frame]) -> None:
        styles = {"round": "bold", "end": "bold yellow", "roll": "dim"}
        indents = {"round": "\n", "end": "\n", "roll": "    "}
        for event in (event for frame in frames for event in frame.events):
            self._say(indents.get(event.kind, "  ") + event.text, styles.get(event.kind, ""))

    def _ask(self, prompt: Prompt) -> Choice | None:
        """None if the player stops."""
        frame = self.fight.frame(self.size)
        if not self.shown or frame.ships != self.shown.ships or _map(frame) != _map(self.shown):
            self._show(frame, in_full=self.shown is None)
        self._list(prompt)
        answers = {str(number): order for number, order in enumerate(prompt.orders, 1)}
        answers |= {order.name: order for order in prompt.orders}
        while True:
            try:
                answer = tidy_key(input("> "))
            except (EOFError, KeyboardInterrupt):
                answer = "q"
            if answer in answers or answer in ("q", "quit"):
                return answers.get(answer)
            if answer == "?":
                self._advise(prompt)
            elif answer == "s":
                self._show(frame, in_full=True)
            else:
                self._say(HELP)

    def _show(self, frame: Frame, in_full: bool) -> None:
        self.shown = frame
        self.console.print(Panel(_map(frame), box.ASCII, expand=False, padding=0))
        for ship in frame.ships:
            if ship.in_play or not ship.carried:
                self.console.print(_sheet(ship, in_full))

    def _list(self, prompt: Prompt) -> None:
        name = self.fight.battle.ships[prompt.ship]
        self._say(f"\n{name}: {prompt.decision}. {prompt.briefing}", "bold yellow")
        table = Table.grid(padding=(0, 2))
        numbered = enumerate(prompt.orders, 1)
        for station, orders in groupby(numbered, lambda pair: pair[1].station):
            for row, (number, order) in enumerate(orders):
                words = Text(order.words, "red" if order.gives_up else "")
                table.add_row(Text("" if row else station, "dim"), Text(f"{number:>2}"), words)
        self.console.print(table)

    def _advise(self, prompt: Prompt) -> None:
        advice, names = self.fight.advice(), [order.name for order in prompt.orders]
        for order in advice.orders[:ADVISED]:
            self._say(f"{order.preference:5.0%}  {names.index(order.name) + 1:>2}  {order.words}")
        self._say(f"Your chance of winning: {advice.win:.0%}.")


def _sheet(ship: ShownShip, in_full: bool) -> Text:
    gauges = (f"{g.label} {'?' if g.now is None else g.now}/{g.full}" for g in ship.gauges)
    figures = (f"{label} {value}" for label, value in ship.figures.items())
    lines = [", ".join(gauges), ", ".join(figures), *(ship.weapons if in_full else ())]
    sheet = Text.assemble((ship.name, f"bold {STYLES[ship.side]}"), "  ", ", ".join(ship.notes))
    return sheet.append("".join(f"\n  {line}" for line in lines if line))


def _map(frame: Frame) -> Text:
    """The picture's words, and an arrow and a label for each ship."""
    cells = [[(" ", "")] * COLUMNS for _ in range(ROWS)]

    def write(at: list[float], words: str, style: str, before: int) -> None:
        row = min(max(int(at[1] / CELL[1]), 0), ROWS - 1)
        first = max(min(int(at[0] / CELL[0]) - before, COLUMNS - len(words)), 0)
        cells[row][first : first + len(words)] = [(letter, style) for letter in words[:COLUMNS]]

    for shape in frame.shapes:
        if shape["kind"] == "text":
            before = len(shape["words"]) * "lmr".index(shape["anchor"][0]) // 2
            write(shape["at"], shape["words"], "dim", before)
        elif shape["kind"] == "polygon":
            write(shape["points"][0], ".", "dim", 0)
    ships = [shape for shape in frame.shapes if shape["kind"] == "ship" and shape["ship"]]
    for ship in ships:
        write(ship["at"], ship["label"], STYLES[ship["ship"].split("_")[0]], -2)
    for ship in ships:  # after the labels, so that none covers a ship
        arrow = ARROWS[round(ship["heading"] / 45) % len(ARROWS)]
        write(ship["at"], arrow, f"reverse {STYLES[ship['ship'].split('_')[0]]}", 0)
    return Text("\n").join(Text.assemble(*row) for row in cells)
