"""Each turn a ship fires, or passes to charge its guns, which trebles the dice of its next shot."""

from __future__ import annotations

from typing import Any

from pydantic import Field

from starfray.core.agenda import ask, then
from starfray.core.compiler import rule
from starfray.core.dice import draw, roll
from starfray.core.events import Events, emit
from starfray.core.names import Names
from starfray.core.orders import Orders, offer, ship_slots
from starfray.core.outcomes import begin_round, finish, finish_on_points, out_of_rounds
from starfray.core.records import Record, flag, many, number, part, seen
from starfray.core.sides import enemy
from starfray.core.state import BattleState, Design, Unit
from starfray.definition import Ruleset
from starfray.errors import require
from starfray.files.specs import HouseRules, Scenario, ShipSpec, Whole
from starfray.render.canvas import SIDE_COLOURS, Canvas

MAX_HULL, MAX_GUNS, CHARGED = 100, 10, 3


class Step(Names):
    ROUND = "begin a round"


class Decision(Names):
    TURN = "fire or charge"


class Station(Names):
    CAPTAIN = "Captain"


class Order(Orders):
    PASS = "Charge the guns", "Always."
    FIRE = "Fire on {}", "Always.", ship_slots("enemy", 1)


class Roll(Names):
    DAMAGE = "damage"


class Event(Events):
    HIT = "{ship} hits {other}, which has {hull} hull left."


class Ending(Names):
    ROUND_LIMIT = "the round limit is reached"
    DESTROYED = "a ship is destroyed"


class Tactic(Names):
    PATIENT = "charges before each shot"


class JoustDesign(Design):
    hull: int = number(0, MAX_HULL)
    guns: int = number(0, MAX_GUNS)


class Ship(Unit):
    hull: int = number(0, MAX_HULL)
    charged: bool = flag()
    design: JoustDesign = part(JoustDesign)


class Battle(BattleState):
    ships: list[Ship] = many(part(Ship), 2)  # one slot a side


class Seen(Record):
    hull: float = seen("Hull left.", 50)
    dice: float = seen("The dice of its next shot.", 5)


class View(Record):
    own: Seen = part(Seen)
    enemy: list[Seen] = many(part(Seen), 1)


@rule
def prepare(battle: Battle) -> None:
    for ship in battle.ships:
        ship.hull = ship.design.hull
    then(battle, Step.ROUND)


@rule
def perform(battle: Battle) -> None:
    if out_of_rounds(battle):
        finish_on_points(battle)
        return
    begin_round(battle)
    first = draw(battle, 2)
    ask(battle, Decision.TURN, first, Station.CAPTAIN)
    ask(battle, Decision.TURN, enemy(battle, first, 0), Station.CAPTAIN)
    then(battle, Step.ROUND)


@rule
def offer_orders(battle: Battle) -> None:
    offer(battle, Order.PASS)
    offer(battle, Order.FIRE)


@rule
def dice(ship: Ship) -> int:
    return ship.design.guns * (CHARGED if ship.charged else 1)


@rule
def obey(battle: Battle, action: int) -> None:
    slot, other = battle.task.ship, enemy(battle, battle.task.ship, 0)
    ship, target = battle.ships[slot], battle.ships[other]
    if action == Order.FIRE:
        target.hull = max(target.hull - roll(battle, Roll.DAMAGE, slot, dice(ship)), 0)
        emit(battle, Event.HIT, slot, other, target.hull)
        if target.hull == 0:
            finish(battle, ship.side, Ending.DESTROYED)
    ship.charged = action == Order.PASS


@rule
def observe(battle: Battle, slot: int, view: View) -> None:
    own, other = battle.ships[slot], battle.ships[enemy(battle, slot, 0)]
    view.own.hull, view.own.dice = own.hull, dice(own)
    view.enemy[0].hull, view.enemy[0].dice = other.hull, dice(other)


@rule
def strength(battle: Battle, side: int) -> float:
    return battle.ships[side].hull / battle.ships[side].design.hull


@rule
def tactic(battle: Battle, which: int, luck: int) -> int:
    return Order.FIRE if battle.ships[battle.task.ship].charged else Order.PASS


class JoustShip(ShipSpec):
    hull: Whole = Field(ge=1, le=MAX_HULL)
    guns: Whole = Field(ge=0, le=MAX_GUNS)

    @property
    def armed(self) -> bool:
        return self.guns > 0

    def figures(self) -> dict[str, object]:
        return {"Hull": self.hull, "Guns": self.guns}

    def write(self, design: Any) -> None:
        super().write(design)
        design.hull, design.guns = self.hull, self.guns


def check(battle: Battle) -> None:
    for ship in battle.ships:
        require(ship.hull <= ship.design.hull, "a ship has more hull than its design")


def picture(battle: Battle, canvas: Canvas) -> None:
    for slot, ship in enumerate(battle.ships):
        x, y = canvas.width * (0.3 + 0.4 * ship.side), canvas.height / 2
        colour = SIDE_COLOURS[ship.side]
        canvas.ship((x, y), 180 * ship.side, colour, 40, slot=slot)
        canvas.bar((x - 50, y + 60, x + 50, y + 68), strength(battle, ship.side), colour)


RULESET = Ruleset(
    name="joust",
    title="Joust",
    battle=Battle,
    view=View,
    steps=Step,
    decisions=Decision,
    stations=Station,
    orders=Order,
    rolls=Roll,
    events=Event,
    endings=Ending,
    tactics=Tactic,
    prepare=prepare,
    perform=perform,
    offer_orders=offer_orders,
    obey=obey,
    observe=observe,
    strength=strength,
    tactic=tactic,
    ship_spec=JoustShip,
    scenario_spec=Scenario,
    house_rules=HouseRules,
    check=check,
    draw=picture,
)
