"""The commands that put a captain in front of a person or a program."""

from __future__ import annotations

import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import starfray
from starfray_agents.cli import common
from starfray_agents.cli.battles import Fleet, Scenario, claim_replay, setup_of
from starfray_agents.cli.common import CAPTAINS, AsJson, Forbid, Rules, RulesetName, Seed

AnyCaptain = Annotated[
    str | None,
    typer.Option("--captain", metavar="CAPTAIN", help=f"One of {CAPTAINS}.", show_default="ace"),
]


def advise(
    file: Annotated[Path, typer.Argument(metavar="POSITION_FILE", help="TOML or JSON.")],
    captain: AnyCaptain = None,
    seed: Annotated[int, typer.Option(help="For whatever is left to chance.")] = 0,
    forbid: Forbid = None,
    as_json: AsJson = False,
) -> None:
    """Rank the legal orders in a position, and give the chance of winning.

    Example: starfray advise configs/positions/trek.toml
    """
    from starfray_agents.captains import advice

    given = advice.advise(file, captain, seed=seed, forbid=common.forbidden(forbid))
    if as_json:
        common.print_json(asdict(given))
        return
    chosen = next(order for order in given.orders if order.name == given.order)
    print(f"{given.ship_name} must {given.decision}. The order: {chosen.words}")
    rows = (
        [f"{o.preference:.1%}", "" if o.win is None else f"{o.win:.0%}", o.words, o.name]
        for o in given.orders
    )
    common.print_table("", ["Preference", "Win", "Order", "Name"], rows)
    chances = f"win {given.win:.0%}, draw {given.draw:.0%}, loss {given.loss:.0%}"
    print(f"Chances for {given.side}, by {given.captain}: {chances}.")


def act(
    file: Annotated[Path, typer.Argument(metavar="POSITION_FILE", help="TOML or JSON.")],
    captain: AnyCaptain = None,
    seed: Seed = None,
    forbid: Forbid = None,
    as_json: AsJson = False,
) -> None:
    """Let a captain give its side's orders in a position, until the other side must decide.

    Example: starfray act configs/positions/d6.toml --captain officer --forbid ram
    """
    from starfray_agents.captains import turns

    turn = turns.act(file, captain, seed=seed, forbid=common.forbidden(forbid))
    if as_json:
        told = {key: getattr(turn, key) for key in ("orders", "words", "narration", "side")}
        events = [asdict(event) for event in turn.events]
        common.print_json(told | {"events": events, "position": turn.position})
    else:
        print("".join(f"> {words}\n" for words in turn.words) + turn.narration)


def play(
    ruleset: RulesetName,
    red: Fleet = None,
    blue: Fleet = None,
    side: Annotated[str, typer.Option(help="Yours: red or blue.")] = "red",
    captain: AnyCaptain = None,
    scenario: Scenario = "duel",
    rule: Rules = None,
    forbid: Forbid = None,
    seed: Seed = None,
    stations: Annotated[
        str | None, typer.Option(metavar="NAME[,NAME]", help="Yours.", show_default="all")
    ] = None,
    ships: Annotated[
        str | None,
        typer.Option(metavar="ID[,ID]", help="Yours, such as red_0.", show_default="all"),
    ] = None,
    mate: Annotated[
        str | None, typer.Option(metavar="CAPTAIN", help="Flies the rest.", show_default="ace")
    ] = None,
    record: Annotated[Path | None, typer.Option(help="Save the battle as a replay.")] = None,
) -> None:
    """Fight a captain in the terminal.

    Example: starfray play trek --red galaxy --blue anvil --captain cadet
    """
    from starfray.runtime.seeds import seed_for
    from starfray_agents.captains.loading import best_captain, load_captain
    from starfray_agents.play.fight import Fight, Posts, is_drawn_duel, opened
    from starfray_agents.play.terminal import Terminal

    best, side = best_captain(starfray.ruleset(ruleset)), side.strip().lower()
    banned = common.forbidden(forbid)
    enemy = load_captain(ruleset, captain or best, seed_for(seed, "enemy"), forbid=banned)
    adviser = load_captain(ruleset, best, seed_for(seed, "adviser"))
    helper = load_captain(ruleset, mate or best, seed_for(seed, "mate"))
    posts = Posts(helper, *(held and held.split(",") for held in (ships, stations)))
    setup = setup_of(scenario, red, blue, rule)

    def deal(dice: int | None) -> Fight:
        return Fight(starfray.Battle(ruleset, seed=dice, **setup), side, enemy, adviser, posts)

    with claim_replay(record, setup, captain):
        fight, frames = opened(deal, seed, is_drawn_duel(scenario, red, blue))
        Terminal(fight).play(frames)
        if record:
            fight.replay().save(record)


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="Another site whose pages may ask. Repeatable."),
    ] = None,
    captain: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Offer this captain too, by its name. Repeatable."),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Where battles are kept.", show_default="your data folder"
        ),
    ] = None,
) -> None:
    """Serve the page on which to fight a captain, and the HTTP API.

    Example: starfray serve --port 8000
    """
    from starfray_agents.server import app

    server = app.make_server(app.make_app(host, allow_origin or (), captain or (), data))
    with app.listen(host, port) as listener, suppress(KeyboardInterrupt):
        address = app.address_of(listener)
        print(f"Play at {address}, and read the API at {address}/docs", flush=True)
        if not address.startswith(("http://127.", "http://[::1]")):
            print("There is no login: anyone who can reach the port may use it.", file=sys.stderr)
        server.run([listener])


def kit(
    ruleset: RulesetName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    ships: Annotated[
        list[str] | None, typer.Option(metavar="FILE[,FILE]", help="Your ships, beside the roster.")
    ] = None,
    scenarios: Annotated[
        list[str] | None, typer.Option(metavar="FILE[,FILE]", help="Your scenarios.")
    ] = None,
    captain: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Your captain, beside the shipped ones. Repeatable."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write a JavaScript package of the rules, ships and captains, which needs no Python.

    Example: starfray kit trek --out trek-kit
    """
    from starfray_agents.kit.building import write_kit

    own = common.ship_lists(ships), common.ship_lists(scenarios), captain or ()
    write_kit(starfray.ruleset(ruleset), out, *own, lambda news: print(news, file=sys.stderr))
    if as_json:
        common.print_json({"kit": str(out)})
    else:
        print(f"Wrote {out}. Its README.md says how to use it.")


def vectors(
    captain: Annotated[str, typer.Argument(metavar="CAPTAIN", help="A .onnx file, or a ruleset.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The .json file to write.")],
    cases: Annotated[int, typer.Option("-n", help="How many decisions.")] = 32,
    as_json: AsJson = False,
) -> None:
    """Write test vectors for a captain file, or for a ruleset's shipped ace.

    Example: starfray vectors trek trek.vectors.json -n 100
    """
    from starfray_agents import outputs
    from starfray_agents.captains.file import CaptainFile
    from starfray_agents.captains.loading import ace_file, is_captain_file
    from starfray_agents.captains.vectors import write_vectors

    path = captain if is_captain_file(captain) else ace_file(starfray.ruleset(captain))
    with outputs.claim({file: outputs.VECTORS}, [path]):
        write_vectors(CaptainFile(path), file, cases)
    if as_json:
        common.print_json({"captain": str(path), "vectors": str(file)})
    else:
        print(f"Wrote {file}, for {path}")
