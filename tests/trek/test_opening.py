import pytest

from starfray import Battle
from starfray_agents import duel
from tests.support import legal, play, pools, seen
from tests.trek.bridge import ROSTER, at, faces, position, sheet, ship


@pytest.mark.parametrize(
    ("key", "ratings", "features"),
    [
        ("shuttlecraft", [1, 0, 0, 0, 1, 1, 1, 0], set()),
        ("constitution", [2, 2, 6, 6, 5, 5, 6, 8], {"transporters", "tractor_beams"}),
        ("galaxy", [4, 6, 8, 8, 7, 7, 7, 9], {"shuttlecraft", "transporters", "tractor_beams"}),
        (
            "bird_of_prey",
            [1, 2, 4, 5, 3, 4, 4, 8],
            {"cloaking_device", "transporters", "tractor_beams"},
        ),
    ],
)
def test_the_printed_ships(key, ratings, features):
    assert ROSTER[key].ratings == ratings
    assert {feature.key for feature in ROSTER[key].features} == features
    assert len(ROSTER[key].officers) == (1 if key == "shuttlecraft" else 4)


@pytest.mark.parametrize(("speed", "red", "blue"), [("sublight", 7, 4), ("warp", 9, 8)])
def test_initiative_goes_by_the_drive_in_use(speed, red, blue):
    dice = [*faces(red, 20), *faces(blue, 21)]
    battle = Battle("trek", red=ship("galaxy"), blue=ship("bird_of_prey"), rules={"speed": speed})
    assert pools(play(battle, "start_at_phaser", *dice)) == [
        ("initiative", red),
        ("initiative", blue),
    ]
    assert (sheet(battle, "blue_0")["initiative"], sheet(battle, "red_0")["initiative"]) == (0, 1)


def test_ties_roll_again():
    slow = ship(maneuver_drive=1)
    initiative = [3, 5, 3, 2, 2, 1, 6]  # red_1 leads; red_0 and blue_0 tie twice
    starting_range = [4, 1, 4, 6, 2]
    battle = Battle("trek", red=[slow, slow], blue=[slow], dice=starting_range)
    assert (battle.ship, len(pools(battle.events()))) == ("red_0", 5)
    play(battle, "start_at_phaser", *initiative)
    assert [sheet(battle, key)["initiative"] for key in ("red_1", "blue_0", "red_0")] == [0, 1, 2]


def test_ships_without_drives_draw_lots():
    adrift = ship(maneuver_drive=0)
    battles = [Battle("trek", red=adrift, blue=adrift, seed=seed, dice=[]) for seed in range(40)]
    assert {battle.ship for battle in battles} == {"red_0", "blue_0"}
    for battle in battles:
        play(battle, "start_at_phaser")
    assert {sheet(battle, "red_0")["initiative"] for battle in battles} == {0, 1}


@pytest.mark.parametrize(
    ("choice", "places"),
    [("transporter", 1), ("phaser", 2), ("torpedo", 3), ("short_sensors", 4), ("long_sensors", 5)],
)
def test_the_best_drive_roll_chooses_the_range(choice, places):
    dice = [*faces(5, 10), *faces(5, 11)]
    battle = Battle("trek", red=ship(), blue=ship(), dice=dice)
    assert (battle.ship, battle.station, len(legal(battle))) == ("blue_0", "helm", 5)
    play(battle, f"start_at_{choice}", *faces(5, 20), *faces(5, 10))
    assert sheet(battle, "blue_0")["place"] - sheet(battle, "red_0")["place"] == places
    assert (battle.ship, battle.round) == ("red_0", 1)


def test_the_range_is_chosen_before_initiative_is_rolled():
    battle = Battle("trek", seed=0)
    assert {purpose for purpose, _ in pools(battle.events())} == {"starting_range"}
    assert (battle.decision, seen(battle, "enemy_0.acts_later")) == ("starting_range", 0.5)
    reopened = Battle.from_dict(battle.to_dict())
    reopened.apply("start_at_phaser")
    assert {sheet(reopened, key)["initiative"] for key in reopened.ships} == {0, 1}


@pytest.mark.parametrize("key", ROSTER)
@pytest.mark.parametrize("captain", ["scripted", "random"])
def test_no_seat_is_favoured(key, captain):
    """Four standard errors of 2,000 even battles are at most 0.045."""
    score = duel("trek", captain, captain, 2000, red=[key], blue=[key], seed=0).score
    assert score == pytest.approx(0.5, abs=0.045)


def test_each_action_once_a_turn():
    battle = position(at(4), at(6))
    battle.apply("pursue", dice=[1] * 8 + [6] * 3)
    assert {"pursue", "flee"}.isdisjoint(legal(battle))
    battle.apply("attack_enemy_0")
    battle.apply("general_hit", dice=[1] * 12)
    assert "attack_enemy_0" not in legal(battle)
    battle.apply("pass")
    battle.apply("pass")
    assert (battle.ship, battle.round) == ("red_0", 2)
    assert {"pursue", "flee", "attack_enemy_0"} <= legal(battle)
