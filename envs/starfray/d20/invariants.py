"""What must hold in every d20 position."""

from starfray.core.agenda import waiting_tasks
from starfray.core.names import NOBODY, Side
from starfray.core.sides import all_slots, ship_id, side_size
from starfray.d20.actions import Order
from starfray.d20.rules.crew import full_hit_points
from starfray.d20.rules.grid import distance, on_board
from starfray.d20.state import BREAKING_OFF, MAX_HIT_POINTS, MAX_WING, MINES_A_SIDE, Battle, Ship
from starfray.d20.vocabulary import Decision, Step
from starfray.d20.vocabulary.equipment import DESTROYED_AT, Size, System, Type
from starfray.errors import NO_SEQUEL, require

ABOUT_AN_ENEMY = (
    Decision.OPPORTUNITY,
    Decision.MEMBER,
    Decision.AREA,
    Decision.ALLY,
    Decision.STRIKE,
)
OTHER_AIMED = (Order.JOIN, Order.GRAPPLE_HAZARD, Order.TRACTOR_HAZARD, Order.RAM_HAZARD)


def check(battle: Battle) -> None:
    require(side_size(battle, Side.NEUTRAL) == 0, "there are no neutral ships")
    for slot in all_slots(battle):
        _check_ship(battle, slot)
        _check_equipment(battle, battle.ships[slot], ship_id(battle, slot))
    _check_order(battle)
    _check_objects(battle)
    if battle.ending == NOBODY:
        _check_agenda(battle)


def _check_ship(battle: Battle, slot: int) -> None:
    ship, name = battle.ships[slot], ship_id(battle, slot)
    design = ship.design
    require(
        ship.in_play == (ship.members > 0), f"{name} has members if, and only if, it is in play"
    )
    require(design.size != Size.LARGE, f"{name} is too small for a starship")
    alone = ship.members <= 1 or design.type == Type.ULTRALIGHT
    require(alone, f"{name} is no ultralight, and cannot be a wing")
    holders = [other for other in all_slots(battle) if battle.ships[other].holding == slot]
    require(ship.holders == len(holders), f"{name} must count the ships that hold it")
    if ship.holding != NOBODY:
        held = battle.ships[ship.holding]
        sound = ship.in_play and held.in_play and held.side != ship.side
        require(
            sound and distance(ship, held) == 0, f"{name} must share a space with what it holds"
        )
    if ship.held_hazard != NOBODY:
        hazard = battle.hazards[ship.held_hazard]
        there = ship.held_hazard < battle.hazard_count and hazard.hit_points > 0
        sound = there and ship.in_play and ship.holding == NOBODY and distance(ship, hazard) == 0
        require(sound, f"{name} must share a space with the one hazard that it holds")
    if not ship.in_play:
        return
    require(ship.space == design.space, f"{name} must fill the space of its design")
    require(on_board(battle, ship.x, ship.y, ship.space), f"{name} is off the board")
    least = 1 if ship.members > 1 else DESTROYED_AT[design.type] + 1
    for member in range(MAX_WING):
        left = ship.hit_points[member]
        sound = (
            least <= left <= full_hit_points(battle, ship) if member < ship.members else left == 0
        )
        require(sound, f"{name} cannot have {left} hit points in place {member}")


def _check_equipment(battle: Battle, ship: Ship, name: str) -> None:
    design = ship.design
    for store in ("crew", "passengers", "chaff", "decoys", "mines", "craft"):
        require(getattr(ship, store) <= getattr(design, store), f"{name} has too many {store}")
    for system in System:
        states = ship.working[system] + ship.damaged[system]
        require(states <= design.systems[system], f"{name} has one {system.text} too many")
    for fitted in design.mounts[: design.mount_count]:
        require(fitted.dice and fitted.sides, f"each weapon of {name} needs its dice and sides")
    require(full_hit_points(battle, ship) <= MAX_HIT_POINTS, f"{name} has too many hit points")
    for mount, fitted in zip(ship.mounts, design.mounts, strict=True):
        require(mount.working + mount.damaged <= fitted.count, f"{name} has too many weapons")
        require(mount.missiles <= fitted.missiles, f"{name} has too many missiles")


def _check_order(battle: Battle) -> None:
    order = [slot for slot in battle.order if slot != NOBODY]
    require(order == battle.order[: len(order)], "the order of initiative has a gap")
    require(len(set(order)) == len(order), "a ship has two places in the order of initiative")
    in_play = {slot for slot in all_slots(battle) if battle.ships[slot].in_play}
    require(set(order) <= in_play, "only ships in play have a place in the order of initiative")


def _check_objects(battle: Battle) -> None:
    for hazard in battle.hazards[: battle.hazard_count]:
        require(on_board(battle, hazard.x, hazard.y, hazard.space), "a hazard is off the board")
    laid = [(index, mine) for index, mine in enumerate(battle.mines) if mine.layer != NOBODY]
    require(battle.mine_count == len(laid), "mine_count must count the mines")
    require(
        sum(mine.armed for mine in battle.mines) == sum(m.armed for _, m in laid), "no such mine"
    )
    for index, mine in laid:
        own = battle.ships[mine.layer].side == index // MINES_A_SIDE
        require(own, f"the first {MINES_A_SIDE} mines are red's, and the rest blue's")
        require(on_board(battle, mine.x, mine.y, 1), "a mine is off the board")
        require(mine.hit_points > 0, "a mine needs hit points")


def _check_agenda(battle: Battle) -> None:
    waiting = waiting_tasks(battle)
    require(abs(battle.pressure) < BREAKING_OFF, "a side has broken off already")
    require(any(task.step == Step.NEXT_TURN for task in waiting), NO_SEQUEL)
    for task in waiting:
        if task.step not in (NOBODY, Step.OPEN, Step.NEXT_TURN, Step.FLY):
            require(task.ship != NOBODY, "say which ship is to act")
        if task.decision in ABOUT_AN_ENEMY or task.step in (Step.RAM, Step.REACT):
            sides = {battle.ships[slot].side for slot in (task.ship, task.other) if slot != NOBODY}
            require(len(sides) == 2, "say which enemy this is about, with `ask`")
        if task.decision in (Decision.TARGET, Decision.MEMBER, Decision.AREA):
            aimed = Order.FIRE <= task.amount <= Order.JAM or task.amount in OTHER_AIMED
            require(aimed, "say which order needs the target, with `after`")
        ramming = task.decision == Decision.MEMBER and task.amount == Order.RAM
        ramming |= task.decision == Decision.TARGET and task.amount == Order.RAM_HAZARD
        if task.step == Step.RAM_HAZARD:
            require(battle.flight.hazard != NOBODY, "say which hazard is rammed, with `after`")
        if ramming or task.decision == Decision.COURSE or task.step in (Step.FLY, Step.RAM):
            require(battle.flight.ship != NOBODY, "say which move is under way, with `after`")
