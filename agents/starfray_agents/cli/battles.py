"""The commands that play battles and show replays."""

from __future__ import annotations

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import starfray
from starfray.errors import StarfrayError, printable
from starfray_agents.cli import common
from starfray_agents.cli.common import CAPTAINS, AsJson, Forbid, Rules, RulesetName, Seed

if TYPE_CHECKING:
    from starfray_agents.captains.protocol import Captain
    from starfray_agents.matches.tally import Tally

Fleet = Annotated[
    str | None,
    typer.Option(
        metavar="SHIP[,SHIP]",
        help="Ids, or files of ships or stat blocks. Left out, they are drawn.",
    ),
]
Flying = Annotated[str, typer.Option(metavar="CAPTAIN", help=f"One of {CAPTAINS}.")]
Scenario = Annotated[str, typer.Option(help="A scenario's id or file.")]


def setup_of(
    scenario: str, red: str | None, blue: str | None, rules: list[str] | None
) -> dict[str, Any]:
    """The options as `Battle` takes them."""
    fleets = {"red": red, "blue": blue}
    setup = {k: common.ship_list(v) for k, v in fleets.items() if v is not None}
    return {"scenario": scenario, "rules": common.house_rules(rules), **setup}


def claim_replay(
    record: Path | None, setup: dict[str, Any], *captains: str | None
) -> AbstractContextManager[None]:
    from starfray_agents import outputs

    inputs = [setup["scenario"], *setup.get("red", ()), *setup.get("blue", ()), *captains]
    return outputs.claim({record: outputs.REPLAY} if record else {}, inputs)


def duel(
    ruleset: RulesetName,
    red: Fleet = None,
    blue: Fleet = None,
    red_captain: Flying = "scripted",
    blue_captain: Flying = "scripted",
    red_forbid: Forbid = None,
    blue_forbid: Forbid = None,
    scenario: Scenario = "duel",
    rule: Rules = None,
    battles: Annotated[int, typer.Option("-n", help="How many battles. One is narrated.")] = 1,
    seed: Seed = None,
    record: Annotated[Path | None, typer.Option(help="Save the one battle as a replay.")] = None,
    typical: Annotated[
        bool, typer.Option("--typical", help="Pick the one battle for its usual result and length.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Play battles between two captains. The score is red's.

    Example: starfray duel trek --red galaxy --blue bird_of_prey,bird_of_prey -n 1000
    """
    from starfray.runtime.seeds import seed_for
    from starfray_agents.captains.loading import load_captain
    from starfray_agents.matches import contests

    setup = setup_of(scenario, red, blue, rule)
    seats = ("red", red_captain, red_forbid), ("blue", blue_captain, blue_forbid)
    captains = {
        side: load_captain(ruleset, name, seed_for(seed, side), forbid=common.forbidden(banned))
        for side, name, banned in seats
    }
    if battles == 1:
        with claim_replay(record, setup, red_captain, blue_captain):
            tally = _one_battle(ruleset, setup, captains, seed, typical, record, not as_json)
    elif record or typical:
        option = "--record saves" if record else "--typical picks"
        raise StarfrayError(f"{option} one battle, so it needs -n 1.")
    else:
        with common.counting("Battles", battles) as progress:
            tally = contests.duel(
                ruleset,
                captains["red"],
                captains["blue"],
                battles,
                seed=seed,
                progress=progress,
                **setup,
            )
    counts = {"red_wins": tally.wins, "blue_wins": tally.losses, "draws": tally.draws}
    summary = tally.summary()
    if as_json:
        common.print_json(summary | counts)
    elif battles > 1:
        headings = "Red wins", "Blue wins", "Draws", "Score (95%)", "Mean reward", "Mean rounds"
        means = f"{summary['mean_reward']:+.3f}", f"{summary['mean_rounds']:.1f}"
        row = *counts.values(), common.score_cell(tally), *means
        common.print_table(f"{battles:,} battles", headings, [row])
        print(f"Endings: {common.endings_line(tally)}")


def _one_battle(
    ruleset: str,
    setup: dict[str, Any],
    flying: dict[str, Captain],
    seed: int | None,
    typical: bool,
    record: Path | None,
    narrate: bool,
) -> Tally:
    from starfray.core.names import Side
    from starfray_agents.matches import single
    from starfray_agents.matches.tally import Tally

    played = (single.typical if typical else single.play)(ruleset, setup, flying, seed)
    battle = played.battle
    if record:
        played.replay().save(record)
    if narrate:
        print(battle.narrate())
    return Tally.of(battle.engine, Side.RED)


def balance(
    ruleset: RulesetName,
    red: Annotated[str, typer.Option(metavar="SHIP[,SHIP]", help="The players' ships.")],
    score: Annotated[float, typer.Option(help="That they should get, from 0 to 1.")] = 0.5,
    red_captain: Flying = "scripted",
    blue_captain: Flying = "scripted",
    ships: Annotated[
        list[str] | None, typer.Option(metavar="FILE[,FILE]", help="Enemies beside the roster.")
    ] = None,
    scenario: Scenario = "duel",
    rule: Rules = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Find enemy forces against which the players' ships get a given score.

    Example: starfray balance d6 --red x_wing,y_wing --red-captain officer --score 0.7
    """
    from starfray_agents.matches import balance as search

    with common.in_tenths("heats") as progress:
        found = search.balance(
            ruleset,
            common.ship_list(red),
            score,
            captain=red_captain,
            enemy_captain=blue_captain,
            ships=common.ship_lists(ships),
            scenario=scenario,
            rules=common.house_rules(rule),
            seed=seed,
            progress=progress,
        )
    if as_json:
        common.print_json(found.summary())
        return
    print(printable(found.verdict))
    rows = [
        [
            *(search.counted(force.names), common.score_cell(force.tally)),
            *(f"{force.summary()['mean_rounds']:.1f}", ",".join(force.ships)),
        ]
        for force in found.forces
    ]
    if rows:
        common.print_table("", ["Enemy force", "Red's score (95%)", "Mean rounds", "--blue"], rows)


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="From `starfray duel --record`.")],
    orders: Annotated[bool, typer.Option("--orders", help="Show each order given, too.")] = False,
    gif: Annotated[Path | None, typer.Option(metavar="OUT", help="Make an animation.")] = None,
    side: Annotated[str | None, typer.Option(help="Animate only what red or blue knew.")] = None,
    as_json: AsJson = False,
) -> None:
    """Tell a recorded battle again, or make an animation of it.

    Example: starfray replay battle.json --gif battle.gif
    """
    from starfray.runtime.narration import transcript

    if side and not gif:
        raise StarfrayError("--side is for an animation, so it needs --gif.")
    saved = starfray.Replay.load(file)
    if gif:
        _animate(saved, file, gif, side, as_json)
    elif as_json:
        common.print_json(saved.model_dump(mode="json"))
    elif not orders:
        print(saved.narrate())
    else:
        print(transcript(saved.opening))
        for move in saved.moves:
            print(f"> {saved.ships.get(move.ship, move.ship)}, {move.station}: {move.order}")
            if move.events:
                print(transcript(move.events))
    if not (gif or as_json or any(event.kind == "end" for event in saved.events())):
        print("\nThe battle is broken off, with no result.")


def _animate(
    saved: starfray.Replay, file: Path, gif: Path, side: str | None, as_json: bool
) -> None:
    from starfray_agents import outputs
    from starfray_agents.play.animation import write_gif

    if gif.suffix.lower() != ".gif":
        raise StarfrayError(f"An animation's name ends in .gif, and {gif} does not.")
    with outputs.claim({gif: outputs.ANIMATION}, [file]), common.progress_bar() as bar:
        task = bar.add_task("Drawing", total=1)
        frames = write_gif(saved, gif, side, lambda share: bar.update(task, completed=share))
    if as_json:
        common.print_json({"gif": str(gif), "frames": frames})
    else:
        print(f"Wrote {gif}: {frames} frames")
