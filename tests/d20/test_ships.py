"""Ships worked out from their parts, against the printed stat blocks."""

import tomllib
from pathlib import Path

import pytest

from starfray import Battle, d20
from starfray.d20.vocabulary.equipment import GRAPPLE_MODIFIER, Weapon
from starfray.errors import StarfrayError
from tests.d20.table import RULESET, at, boat, cruiser, do, gun, hp, hull, position, rolls, shot
from tests.support import seen

PRINTED = tomllib.loads((Path(__file__).parent / "stat_blocks.toml").read_text("utf-8"))

# Where a stat block disagrees with its own parts, and what the parts give.
MISPRINTS = {
    "fighter": {"autopilot": 8, "grapple": 12},
    "assault_fighter": {"autopilot": 8, "grapple": 12},
    "cruiser": {"initiative": 4},
    "strike_cruiser": {"initiative": 6},
}
# These attack lines count one gun too few in a battery, or give a battery the bonus of a link.
SHORT_BY_ONE = {("cruiser", 0), ("battleship", 0), ("dreadnought", 2)}
CLOAK_AND_FIELD = {"warhead": "null", "mines": 1, "defenses": ["cloaking_screen", "magnetic_field"]}
BIG_TARGET = hull(type="superheavy", hit_dice=2000)


@pytest.mark.parametrize("key", PRINTED)
def test_the_printed_figures(key):
    def defense(**state):
        return seen(position(at(5, 10, key, **state), at(30)), "own.defense")

    ship = position(at(5, 10, key), at(30)).state.ships[0]
    worked_out = {
        "defense": defense(),
        "flat_footed": defense(flat_footed=True),
        "autopilot": defense(on_autopilot=True),
        "hit_points": ship.hit_points[0],
        "grapple": GRAPPLE_MODIFIER[ship.design.size],
    }
    for figure in ("hardness", "ballistic_hardness", "initiative", "speed", "space", "repair_dice"):
        worked_out[figure] = getattr(ship.design, figure)
    printed = PRINTED[key] | MISPRINTS.get(key, {})
    assert worked_out == {figure: printed[figure] for figure in worked_out}
    assert list(RULESET.roster) == list(PRINTED)


@pytest.mark.parametrize("key", PRINTED)
def test_the_printed_attack_lines(key):
    for line in PRINTED[key]["attacks"]:
        x = 5 if RULESET.roster[key].type.key == "superheavy" else 8
        battle = position(at(x, 10, key), at(12, 10, BIG_TARGET), {"average_damage": False})
        for weapon, bonus, damage, threat in line:
            unlinked = key == "frigate" and damage in ("16d8", "10d8")
            action = f"fire_one_{weapon}" if unlinked else f"fire_{weapon}"
            below, threatening = battle.copy(), battle
            below.apply(action, dice=[threat - 1] + [1] * 40)
            threatening.apply(action, dice=[threat] + [1] * 40)
            events = threatening.events(latest=True)
            dice = rolls(events, "damage")[0].dice
            expected = bonus + ((key, weapon) in SHORT_BY_ONE)
            assert rolls(events, "attack")[0].values["modifier"] == expected
            assert f"{len(dice)}d{dice[0].sides}" == damage
            assert rolls(events, "confirm") and not rolls(below.events(latest=True), "confirm")


@pytest.mark.parametrize("key", [key for key in PRINTED if "point_defense" in PRINTED[key]])
def test_the_printed_point_defense(key):
    battle = position(at(9, 10, hull(hit_dice=2000)), at(10, 10, key), {"average_damage": False})
    do(battle, "open").apply("point_defense", dice=[20] + [1] * 5)
    events = battle.events(latest=True)
    found = [rolls(events, "attack")[0].values["modifier"], len(rolls(events, "tenfold")[0].dice)]
    assert found == PRINTED[key]["point_defense"]


def test_the_weapon_table_gives_the_printed_averages():
    printed = "45 52 27 36 39 26 72 52 27 45 39 45 52 65 90 81 54 72 63 81 72 54 36 65 54 72 54 90"
    printed += " 78 52 72 72 90 78 63"
    for weapon, average in zip(Weapon, map(int, printed.split()), strict=True):
        battle = position(at(5, 10, hull(weapons=[gun(weapon.key)])), at(6, 10, boat()))
        battle.apply("fire_0", dice=[18])
        assert hp(battle, "blue_0") == 160 - (average - 20), weapon.key


@pytest.mark.parametrize(
    ("quality", "attack", "defense", "skill"),
    [("untrained", -9, 3, 0), ("trained", -3, 7, 4), ("expert", -1, 11, 8), ("ace", 3, 15, 12)],
)
def test_crew_quality(quality, attack, defense, skill):
    figures = hull(crew_quality=quality)
    battle = position(at(5, 10, figures), at(7, 10, figures))
    assert shot(battle) == (attack, defense)
    assert seen(battle, "own.skill") == skill


def test_crews_without_their_feats():
    for quality, attack, defense in (("trained", -7, 5), ("ace", -1, 11), ("untrained", -9, 2)):
        figures = hull(crew_quality=quality, starship_gunnery=False, starship_operation=False)
        assert shot(position(at(5, 10, figures), at(7, 10, figures))) == (attack, defense)


def test_the_crew_changes_the_purchase_dc():
    qualities = ("untrained", "trained", " Expert", "ace")
    frigate = RULESET.roster["frigate"]  # 60, with its expert crew
    assert [d20.purchase_dc(frigate, quality) for quality in qualities] == [52, 56, 60, 64]
    with pytest.raises(StarfrayError, match="no purchase_dc"):
        d20.purchase_dc(d20.Ship(**hull()), "ace")


def test_a_lasting_repair_is_dc_30():
    ace = RULESET.roster["fighter"]
    assert [d20.repair_system(ace, dice=[face]) for face in (17, 18)] == [False, True]


def test_crew_improvement():
    service = {(5, 20): "untrained", (6, 0): "trained", (40, 3): "trained", (11, 9): "trained"}
    service |= {(12, 4): "expert", (35, 12): "expert", (36, 11): "expert", (36, 12): "ace"}
    assert {served: d20.crew_quality(*served) for served in service} == service
    with pytest.raises(StarfrayError, match="months"):
        d20.crew_quality(-1, 0)


def test_speed_comes_from_engine_and_armor():
    fast = d20.Ship(**hull(engines=["thrusters", "spatial_compressor"], armor="nanofluidic"))
    assert (d20.Ship(**hull()).tactical_speed, fast.tactical_speed) == (6, 9)


@pytest.mark.parametrize(
    ("figures", "fault"),
    [
        (boat(weapons=[gun("heavy_laser")]), "needs a ship of Colossal size"),
        (boat(size="huge", weapons=[], engines=["fusion_torch"]), "Gargantuan size"),
        (boat(size="huge", weapons=[], tractor_beam=True), "no tractor beam"),
        (hull(weapons=[gun("laser", 2, "battery")]), "battery needs a mediumweight"),
        (cruiser(weapons=[gun("laser", 6, "battery")]), "at most 5"),
        (hull(weapons=[gun("laser", 2)]), "need an arrangement"),
        (hull(weapons=[gun("fusion_beam", refit="automatic")]), "cannot be refitted"),
        (hull(minelayer={"warhead": "fusion", "mines": 1}), "minelayer needs"),
        (hull(defenses=["repair_drones"]), "need damage_control"),
        (hull(defenses=["cloaking_screen"], chaff=1), "cannot go with"),
        (hull(defenses=["cloaking_screen", "particle_field"]), "cannot go with"),
        (cruiser(minelayer=CLOAK_AND_FIELD), "cannot go with"),
        (hull(defenses=["fortification"]), "key `fortification`"),
        (hull(achilles=True, targeting="none"), "Achilles needs"),
        (hull(wing=2), "Only ultralights"),
        (cruiser(bay={"craft": "corvette", "capacity": 4}), "holds ultralights"),
        (cruiser(bay={"craft": "figher", "capacity": 4}), "Did you mean 'fighter'"),
    ],
)
def test_a_ship_must_be_one_that_can_be_built(figures, fault):
    with pytest.raises(StarfrayError, match=fault):
        Battle("d20", red=[figures])


def test_design_limits_are_reported():
    assert d20.Ship(**hull(hit_dice=40)).over_design_limits() == []
    crowded = d20.Ship(**hull(weapons=[gun("laser", 4, "fire_linked")], grapplers=True))
    assert crowded.over_design_limits() == ["5 weapons, with room for 4"]


def test_the_example_ship_file_flies():
    path = Path(__file__).parents[2] / "configs" / "ships" / "d20_raider.toml"
    battle = Battle("d20", red=[path], blue=["corvette"], seed=0)
    while not battle.done:
        battle.apply(battle.scripted_action())
    assert any(event.kind == "fires" and event.ship == "red_0" for event in battle.events())


def test_evacuation_and_explosion():
    roster = RULESET.roster
    assert d20.evacuation_rounds(roster["fighter"]) == 0.5
    assert d20.evacuation_rounds(roster["corvette"]) == 1
    assert d20.evacuation_rounds(roster["dreadnought"], dice=[4, 4, 3]) == 11
    assert d20.evacuation_rounds(d20.Ship(**cruiser(crew_quality="untrained")), dice=[6, 5]) == 11
    assert d20.explosion_damage(dice=[3] * 20) == 60


def test_what_each_class_of_sensors_reveals():
    target = RULESET.roster["dreadnought"]

    def report(sensor_class):
        return d20.scan_report(d20.Ship(**hull(sensor_class=sensor_class)), target)

    assert report(1) == {"type": "superheavy"}
    assert report(2) == report(3) and report(2)["subtype"] == "dreadnought"
    assert (report(2)["weapons"], report(2)["armor"]) == ([], None)
    assert set(report(2)["defenses"]) == {"magnetic_field", "point_defense"}
    assert (len(report(4)["weapons"]), report(4)["aboard"]) == (3, 3600)
    assert "displacer" in set(report(6)["defenses"]) - set(report(4)["defenses"])


def test_class_six_reveals_a_whole_design_up_to_level_eight():
    def report(sensor_class, **parts):
        return d20.scan_report(
            d20.Ship(**hull(sensor_class=sensor_class)), d20.Ship(**cruiser(**parts))
        )

    plain = report(6, chaff=1, fortification="medium", minelayer={"warhead": "fusion", "mines": 1})
    assert plain["defenses"] == ["autopilot", "chaff_launcher", "fortification"]
    assert (plain["mines"], plain["sensor_class"], plain["targeting"]) == ("fusion", 2, "standard")
    parts = {"fortification": "heavy", "minelayer": {"warhead": "null", "mines": 1}}
    six, eight = report(6, **parts), report(8, **parts)
    assert (six["defenses"], six["mines"]) == (["autopilot"], None)
    assert (eight["defenses"], eight["mines"]) == (["autopilot", "fortification"], "null")


def test_jammers_and_stealth_hinder_scans():
    hidden = d20.Ship(**hull(defenses=["sensor_jammer", "stealth_screen"]))
    assert d20.scan_dc(d20.Ship(**hull(sensor_class=2)), hidden) == 30
    assert d20.scan_dc(d20.Ship(**hull(sensor_class=3)), hidden) == 25
