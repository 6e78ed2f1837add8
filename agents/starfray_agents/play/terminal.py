"""A fight in the terminal."""

from __future__ import annotations

from itertools import groupby, product

from rich import box
from rich.console import Console
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from starfray.core.names import tidy_key
from starfray_agents.play.fight import Fight
from starfray_agents.play.frames import Frame, ShownShip
from starfray_agents.play.prompts import Prompt

COLUMNS, ROWS = 76, 13  # of the map
CELL = 10, 22  # the pixels that a character stands for
ARROWS = ">\\v/<\\^/"  # by eighths of a turn, clockwise from the right
STYLES = {"red": "bright_red", "blue": "bright_blue", "neutral": "white"}
HELP = (
    "Type an order's number or name, ? for advice, h for what the orders do, s for the ships,"
    " u to undo, or q to stop."
)
ADVISED = 5  # orders


class Terminal:
    """Names go out as `Text`, which takes no markup."""

    def __init__(self, fight: Fight) -> None:
        self.fight, self.console = fight, Console(highlight=False)
        self.size = COLUMNS * CELL[0], ROWS * CELL[1]
        self.shown: Frame | None = None

    def play(self, frames: list[Frame]) -> None:
        """From the frames that opened the fight."""
        fight = self.fight
        enemy = fight.captain.name.replace("scripted:", "the scripted ").replace("_", " ")
        self._say(f"You fly {fight.side}, against {enemy}. {HELP}", "bold")
        while True:
            self._narrate(frames)
            if fight.over:
                return None if fight.battle.done else self._say("The battle is broken off.")
            prompt = fight.prompt()
            frames = self._ask(prompt) if prompt else fight.carry_on()

    def _say(self, words: str, style: str = "") -> None:
        self.console.print(Text(words, style))

    def _narrate(self, frames: list[Frame]) -> None:
        styles = {"round": "bold", "end": "bold yellow", "roll": "dim"}
        indents = {"round": "\n", "end": "\n", "roll": "    "}
        for event in (event for frame in frames for event in frame.events):
            if event.kind == "end":
                self._say(f"\n{self.fight.result()}.", "bold")
            self._say(indents.get(event.kind, "  ") + event.text, styles.get(event.kind, ""))

    def _ask(self, prompt: Prompt) -> list[Frame]:
        """Do what the player says, and give the frames that it leads to."""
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
            if answer in answers:
                return self.fight.order(answers[answer].name)
            if answer in ("q", "quit") or (answer == "u" and self.fight.can_undo):
                (self.fight.undo if answer == "u" else self.fight.stop)()
                return []
            if answer == "u":
                self._say("Only an order that rolled no die and revealed nothing can be undone.")
            elif answer == "?":
                self._advise(prompt)
            elif answer == "h":
                self._list(prompt, explained=True)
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

    def _list(self, prompt: Prompt, explained: bool = False) -> None:
        name = self.fight.battle.ships[prompt.ship]
        self._say(f"\n{name}: {prompt.question} {prompt.briefing}", "bold yellow")
        table = Table.grid(padding=(0, 2))
        numbered = enumerate(prompt.orders, 1)
        for station, orders in groupby(numbered, lambda pair: pair[1].station):
            for row, (number, order) in enumerate(orders):
                words = Text(order.words, "red" if order.gives_up else "")
                notes = filter(None, (order.forecast, explained and order.help))
                words.append("".join(f"\n  {note}" for note in notes), "dim")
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

    def place(at: list[float], words: str, before: int) -> tuple[list[tuple[str, str]], slice]:
        first = max(min(int(at[0] / CELL[0]) - before, COLUMNS - len(words)), 0)
        return cells[min(max(int(at[1] / CELL[1]), 0), ROWS - 1)], slice(first, first + len(words))

    def write(at: list[float], words: str, style: str, before: int) -> None:
        row, span = place(at, words, before)
        row[span] = [(letter, style) for letter in words[:COLUMNS]]

    for shape in frame.shapes:
        if shape["kind"] == "text":
            before = len(shape["words"]) * "lmr".index(shape["anchor"][0]) // 2
            write(shape["at"], shape["words"], "dim", before)
        elif shape["kind"] == "polygon":
            write(shape["points"][0], ".", "dim", 0)
    ships = [shape for shape in frame.shapes if shape["kind"] == "ship" and shape["ship"]]
    styles = [STYLES[ship["ship"].split("_")[0]] for ship in ships]
    for ship, style in zip(ships, styles, strict=True):
        arrow = ARROWS[round(ship["heading"] / 45) % len(ARROWS)]
        write(ship["at"], arrow, f"reverse {style}", 0)
    for ship, style in zip(ships, styles, strict=True):
        (x, y), label = ship["at"], ship["label"]
        for down, before in product((0, 1, -1, 2, -2), (-2, len(label) + 1)):
            row, span = place([x, y + down * CELL[1]], label, before)
            if all(used in ("", "dim") for _, used in row[span]):  # by no ship, and no label
                row[span] = [(letter, style) for letter in label[:COLUMNS]]
                break
    return Text("\n").join(Text.assemble(*row) for row in cells)
