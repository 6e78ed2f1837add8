"""What a D6 position's `range`, `to_act` and `ask` stand for."""

from __future__ import annotations

from starfray.core.agenda import ask, then
from starfray.core.sides import all_slots, fill
from starfray.d6.rules.geometry import range_to
from starfray.d6.rules.gunnery import guns_ready
from starfray.d6.rules.piloting import start_ram
from starfray.d6.rules.reactions import invite_reactions
from starfray.d6.rules.systems import full_move, gunner_of, must_move, seat_for
from starfray.d6.rules.terrain import MARGIN
from starfray.d6.state import MAX_DECLARED, Battle, Ship
from starfray.d6.vocabulary import Decision, Dodge, Station, Step, weapon_name
from starfray.errors import StarfrayError
from starfray.guide import Moment, Shorthand
from starfray.runtime.asking import Asked


def keep_range(battle: Battle) -> None:
    most = battle.width - 2 * MARGIN
    if battle.separation > most:
        raise StarfrayError(f"position.range: this width leaves room for {most:g} at most.")


def give_turn(battle: Battle, slot: int) -> None:
    """Its side has the initiative, and it is that side's first to act."""
    side = battle.ships[slot].side
    flying = [other for other in all_slots(battle) if battle.ships[other].in_play]
    flying.sort(key=lambda other: (other != slot, battle.ships[other].side != side))
    fill(battle.order)
    battle.order[: len(flying)], battle.pass_number = flying, 1
    then(battle, Step.NEXT)


def _declare(ship: Ship, seat: int, actions: int, unused: int) -> None:
    now = ship.this_round
    now.actions[seat], now.unused[seat] = (
        max(now.actions[seat], actions),
        max(now.unused[seat], unused),
    )


def _shot(battle: Battle, asked: Asked, reacting: int) -> None:
    """It is the first of the `actions` that its gunner has declared."""
    attacker, ship = battle.ships[asked.enemy], battle.ships[asked.ship]
    design = attacker.design
    weapon = asked.weapon([weapon_name(design, each) for each in range(design.weapon_count)])
    actions, own = asked.number("actions", 1, MAX_DECLARED, 1), _declared(asked)
    _declare(attacker, gunner_of(attacker, weapon), actions, actions - 1)
    _declare(ship, reacting, own, own)
    battle.unfired[:] = attacker.batteries[weapon].guns[:]
    asked.insist(bearing := guns_ready(battle, asked.enemy, weapon, asked.ship))
    battle.attack.guns, attacker.has_fired = asked.number("guns", 1, bearing, bearing), True
    invite_reactions(battle, asked.enemy, asked.ship, weapon)
    then(battle, Step.SHOOT, asked.enemy, asked.ship)


def _declared(asked: Asked) -> int:
    return asked.number("declared", 0, MAX_DECLARED, 0)


def _dodge(battle: Battle, asked: Asked) -> None:
    _shot(battle, asked, Station.PILOT)


def _shields(battle: Battle, asked: Asked) -> None:
    """The pilot has had its say, so while reactions are invited it counts as having dodged."""
    ship = battle.ships[asked.ship]
    dodge, ship.this_round.dodge = ship.this_round.dodge, Dodge.NORMAL
    _shot(battle, asked, seat_for(ship, Station.SHIELDS))
    ship.this_round.dodge = dodge


def _dodge_ram(battle: Battle, asked: Asked) -> None:
    rammer, ship = battle.ships[asked.enemy], battle.ships[asked.ship]
    asked.insist(must_move(rammer) and range_to(rammer, ship) <= full_move(rammer, rammer.speed))
    _declare(rammer, Station.PILOT, 1, 0)
    _declare(ship, Station.PILOT, _declared(asked), _declared(asked))
    rammer.this_round.speed_chosen = True
    start_ram(battle, asked.enemy, asked.ship)


def _initiative(battle: Battle, asked: Asked) -> None:
    ask(battle, Decision.INITIATIVE, asked.ship, Station.CAPTAIN)


_SHOT = "weapon", "guns", "actions", "declared"
_BEARS = "to be within the range and arc of that weapon: see `x`, `y` and `heading`"
_PILOT = "a pilot who can act and has not dodged this round"
SHORTHAND = Shorthand(
    range_keys=("separation",),
    under_way={"asteroid_fields": 0},
    keep_range=keep_range,
    give_turn=give_turn,
    fleeting=("this_round", "move", "attack", "unfired"),
    ship_out_of_play={"speed": "stopped"},
    bring_opposite=lambda ship, enemy: setattr(ship, "y", enemy.y),
    moments={
        "dodge": Moment(_dodge, f"{_PILOT}, and {_BEARS}", _SHOT),
        "shields": Moment(_shields, f"shields that are not yet set, and {_BEARS}", _SHOT),
        "dodge_ram": Moment(
            _dodge_ram,
            f"{_PILOT}, and to be within the enemy's move",
            ("declared",),
            "enemy",
            "dodge",
        ),
        "initiative": Moment(_initiative, "an enemy"),
    },
)
