"""Each study, on ships and captains whose results follow from the rules."""

import shutil

import numpy as np
import onnx
import pytest

from starfray.errors import StarfrayError
from starfray.runtime.engine import Engine
from starfray.runtime.setups import Setup
from starfray.trek import RULESET
from starfray_agents import duel, load_captain, run_tournament
from starfray_agents.captains.restricted import RestrictedCaptain, actions_called, usual_groups
from starfray_agents.matches.contests import play_out
from starfray_agents.tournament.report import findings
from tests.tournament.support import ROOT, TRAINED, ship_file


def only(table, **where):
    (row,) = (r for r in table.to_dict("records") if where.items() <= r.items())
    return row


def played(ruleset, captains, seed=0, rows=60):
    engine = Engine.of([Setup(ruleset, "duel")], rows)
    engine.seed(seed)
    play_out(engine, captains, np.arange(rows) % 2)
    return np.rec.fromarrays(
        [engine.reward[:, 0], engine.rounds, engine.ending], names="reward,rounds,ending"
    )


def test_every_ruleset_has_a_tournament_whose_counts_add_up(name, ruleset):
    ships, tactics = list(ruleset.armed_roster)[2:4], len(ruleset.tactics)
    table = run_tournament(name, workers=1, ships=ships, battles=5).matchups
    assert table.study.value_counts().to_dict() == {
        "ships": 1,
        "tactics": tactics * (tactics - 1),
        "worth": 2 * len(usual_groups(ruleset)),
    }
    assert (table.battles == 6).all()
    assert (table.wins + table.draws + table.losses == 6).all()
    assert (table.red_wins + table.blue_wins + table.draws == 6).all()
    assert (table.filter(like="ended_").sum(axis=1) == 6).all()
    assert (table.score == (table.wins + table.draws / 2) / 6).all()
    assert ((table.low <= table.score) & (table.score <= table.high) & (table.error > 0)).all()


def test_watching_a_tactic_does_not_change_its_battles(name, ruleset):
    captains = [load_captain(name, "scripted"), load_captain(name, "random")]
    assert (
        played(ruleset, captains) == played(ruleset, list(map(RestrictedCaptain, captains)))
    ).all()


@pytest.mark.parametrize("seed", range(3))
def test_battles_end_whatever_is_forbidden_and_a_ban_gives_way_only_to_need(name, ruleset, seed):
    generator = np.random.default_rng(seed)
    forbidden = 1 + np.flatnonzero(generator.random(len(ruleset.actions) - 1) < 0.3)

    class Checked(RestrictedCaptain):
        def command(self, engine, rows):
            could_pass = engine.mask[rows, 0]
            offered = engine.mask[rows].copy()
            actions = super().command(engine, rows)
            assert offered[np.arange(len(rows)), actions].all()
            assert not np.isin(actions[could_pass], forbidden).any()
            return actions

    restricted = Checked(load_captain(name, ["scripted", "random", "scripted"][seed]), forbidden)
    assert (played(ruleset, [restricted, "scripted"], seed, rows=20)["ending"] >= 0).all()
    assert restricted.given.any()


def test_a_warship_always_beats_a_hulk(trek, hulk):
    results = trek(ships=[hulk, "galaxy"], studies="ships", battles=600)
    row = only(results.matchups)
    assert (row["ship"], row["losses"], row["score"], row["mean_reward"]) == ("Hulk", 600, 0, -1)
    assert row["red_wins"] == row["blue_wins"] == 300
    best = results.ranking("ships").iloc[0]
    assert (best.entrant, best.share, best.dominant) == ("galaxy", 1, True)
    assert set(results.endings.query("entrant == 'galaxy'").result) == {"win"}
    assert set(results.endings.query("entrant == 'Hulk'").result) == {"loss"}
    assert only(results.orders, ship="galaxy", order="attack")["per_battle"] >= 1
    assert "attack" not in set(results.orders.query("ship == 'Hulk'").order)


def test_paired_seeds_make_twins_exactly_level_in_an_uneven_scenario(trek, tmp_path):
    ships = ["anvil", ship_file(tmp_path, "Twin", "anvil")]
    row = only(trek(ships=ships, studies="ships", scenario="escape", battles=1000).matchups)
    assert row["wins"] == row["losses"] > 0
    assert abs(row["red_wins"] - row["blue_wins"]) > 100
    assert row["high"] - row["low"] < 0.01


def test_a_score_agrees_with_plain_duels_from_both_seats(trek):
    pack = ["bird_of_prey", "bird_of_prey"]
    results = trek(ships="constitution", fleets={"Pack": pack}, studies="ships", battles=9000)
    row = only(results.matchups, enemy_ship="Pack", battles=9000)
    as_red = duel("trek", battles=4500, seed=1, red=["constitution"], blue=pack)
    as_blue = duel("trek", battles=4500, seed=2, red=pack, blue=["constitution"])
    assert row["score"] == pytest.approx((as_red.score + 1 - as_blue.score) / 2, abs=0.025)
    assert row["mean_rounds"] == pytest.approx((as_red.rounds + as_blue.rounds) / 9000, rel=0.05)


def test_a_matchup_depends_on_the_seed_and_not_on_the_rest_of_the_field(trek):
    def result(seed, *ships):
        table = trek(ships=ships, studies="ships", battles=400, seed=seed).matchups
        return only(table, ship="anvil", enemy_ship="longbow")

    assert result(0, "anvil", "longbow") == result(0, "galaxy", "anvil", "longbow")
    assert result(0, "anvil", "longbow") != result(1, "anvil", "longbow")


def test_tactics_meet_in_each_ship_and_give_their_own_orders(trek):
    tactics = ["random", "scripted", "Sniper", "search:2", TRAINED]
    results = trek(ships=["galaxy", "anvil"], tactics=tactics, studies="tactics", battles=40)
    names = {"random", "scripted:tactician", "scripted:sniper", "search:2", "captain.onnx"}
    assert len(results.matchups) == 2 * 10
    for group in ("", "galaxy", "anvil"):
        assert set(results.ranking("tactics", group).entrant) == names
    pooled = results.ranking("tactics").set_index("entrant").score
    by_ship = results.standings.query("group != ''").groupby("entrant").score.mean()
    assert pooled.to_dict() == pytest.approx(by_ship.to_dict())
    assert pooled["scripted:tactician"] > pooled["random"] + 0.2
    snipers = set(results.orders.query("captain == 'scripted:sniper'").order)
    assert "attack" in snipers
    assert not {"board", "ram", "self_destruct"} & snipers


def test_an_unused_order_is_worth_nothing_and_the_guns_nearly_everything(trek):
    forbid = {"cloaking": "Cloak", "guns": ["attack", "ram", "board", "self-destruct"]}
    worth = trek(ships="galaxy", forbid=forbid, studies="worth", battles=600).worth
    cloaking, guns = only(worth, group="cloaking"), only(worth, group="guns")
    assert (cloaking["loss"], cloaking["per_battle"]) == (0, 0)
    assert guns["loss"] > 0.48
    assert guns["per_battle"] > 1


@pytest.mark.parametrize(
    ("captain", "order"),
    [("scripted", "auxiliary"), ("scripted", "attack"), ("random", "flee"), (TRAINED, "flee")],
)
def test_a_forbidden_order_is_never_given(captain, order):
    def orders(*forbidden):
        restricted = RestrictedCaptain(
            load_captain("trek", captain, 0), actions_called(RULESET, forbidden)
        )
        played(RULESET, [restricted, "scripted"])
        return restricted.orders

    assert orders()[order] > 0
    assert orders(order)[order] == 0


def test_a_sweep_finds_a_ship_fair_against_itself_at_its_own_figure(trek):
    own = RULESET.roster["galaxy"].firepower
    values = [own - 4, own, own + 4]
    sweep = {"ship": "galaxy", "figure": "Firepower", "values": values, "against": "galaxy"}
    results = trek(sweeps=sweep, studies="sweeps", battles=600)
    weaker, level, stronger = results.matchups.score
    assert weaker < level == 0.5 < stronger
    point = only(results.fair_points)
    assert (point["value"], point["fair"], point["crossing"]) == (own, True, own)


def test_a_sweep_reaches_inside_a_d6_ship():
    recipe = ROOT / "configs" / "tournaments" / "d6_fighters.toml"
    table = run_tournament(recipe, workers=1, studies="sweeps", battles=200).matchups
    assert list(table.value) == ["3D", "4D", "5D", "6D", "7D", "8D"]
    assert table.high.iloc[0] < table.low.iloc[-1]


def test_house_rules_are_compared_with_the_rules_as_entered(trek):
    house_rules = {"short": {"Round Limit": 1}, "same": {}}
    results = trek(
        ships=["anvil", "longbow"],
        rules={"round_limit": 20},
        house_rules=house_rules,
        studies="house rules",
        battles=400,
    )
    usual, short = (only(results.matchups, variant=variant) for variant in ("", "short"))
    assert short["most_rounds"] == 1 < usual["most_rounds"] <= 20
    change = only(results.house_rules, variant="short", ship="anvil")["change"]
    assert change == pytest.approx(short["score"] - usual["score"])
    assert only(results.house_rules, variant="same", ship="anvil")["change"] == 0
    assert results.variants == {"short": {"round_limit": 1}, "same": {}}


def retrained(folder, old, new):
    """The stored captain, with its manifest telling of another training."""
    model = onnx.load(TRAINED)
    assert old in model.metadata_props[0].value
    model.metadata_props[0].value = model.metadata_props[0].value.replace(old, new)
    onnx.save(model, folder / "other.onnx")
    return folder / "other.onnx"


def test_a_trained_captain_is_flagged_only_where_the_rules_are_new_to_it(trek):
    results = trek(
        ships=["galaxy", "anvil"],
        captain=TRAINED,
        forbid={"ramming": "ram"},
        house_rules={"open": {"boarding": "open"}},
        battles=2,
    )
    assert set(zip(results.matchups.study, results.matchups.unlearned, strict=True)) == {
        ("ships", ""),
        ("tactics", ""),
        ("worth", "captain.onnx: forbidden orders"),
        ("house_rules", 'captain.onnx: boarding = "open"'),
    }
    assert 'boarding = "open"' in findings.cautions(results)[0]


@pytest.mark.parametrize(
    ("old", "new", "flagged"),
    [
        ('"rules": {}', '"rules": {"round_limit": 9}', "round_limit = 30"),
        ('"scenario": null', '"scenario": "escape"', "the scenario Duel"),
        ('"red": null, "blue": null', '"red": "galaxy", "blue": "galaxy"', "ships that it"),
        ('"recipe"', '"notes"', "any rules"),
    ],
)
def test_a_captain_trained_otherwise_is_flagged_under_the_usual_rules(
    trek, tmp_path, old, new, flagged
):
    captain = retrained(tmp_path, old, new)
    results = trek(ships=["galaxy", "anvil"], captain=captain, studies="ships", battles=2)
    (news,) = results.unlearned["other.onnx"]
    assert news.startswith(flagged)


def test_captain_files_of_one_name_are_told_apart_by_their_folders(trek, tmp_path):
    files = [shutil.copytree(TRAINED.parent, tmp_path / run) / TRAINED.name for run in "ab"]
    row = only(trek(ships="galaxy", tactics=files, studies="tactics", battles=2).matchups)
    assert (row["captain"], row["enemy_captain"]) == ("a/captain.onnx", "b/captain.onnx")


def sweep(**changes):
    return {
        "sweeps": {"ship": "anvil", "figure": "hull", "values": [1, 2], "against": "anvil"}
        | changes
    }


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ships": ["galaxy", "galaxi"]}, "Did you mean 'galaxy'"),
        ({"ships": ["galaxy", "any"]}, "Two ships or fleets are called 'galaxy'"),
        ({"ships": ["galaxy"] * 41}, "at most 40"),
        ({"ships": "galaxy", "studies": "ships"}, "nothing to play"),
        ({"fleets": {"Big": ["anvil"] * 5}}, "at most 4"),
        ({"tactics": ["scripted", "scripted:tactician"]}, "Two captains"),
        ({"studies": "tactic"}, "Did you mean 'tactics'"),
        ({"battles": 10**8 + 1}, "battles"),
        ({"forbid": {"x": "bord"}}, "Did you mean 'board'"),
        ({"forbid": {"x": "pass"}}, "cannot be forbidden"),
        ({"forbid": {"x": "ram"}, "captain": "search:2"}, "forbidden to search"),
        ({"house_rules": {"x": {"bording": 1}}}, "house_rules.x: Unknown key 'bording'"),
        ({"house_rules": {"x": {}}, "ships": "anvil"}, "two or more ships"),
        (sweep(figure="hul"), "Did you mean 'hull'"),
        (sweep(figure="officers.9.rating"), "Unknown figure '9'"),
        (sweep(values=[1, 101]), "anvil with hull = 101: hull"),
        ({"workers": 0}, "number of workers"),
        (
            {
                "fleets": {f"{n}": "anvil" for n in range(40)},
                "house_rules": {f"{n}": {} for n in range(30)},
            },
            "at most 20,000 matchups",
        ),
    ],
)
def test_a_faulty_recipe_is_refused_before_anything_is_written(trek, tmp_path, changes, message):
    with pytest.raises(StarfrayError, match=message):
        trek(tmp_path / "out", **changes)
    assert not (tmp_path / "out").exists()
