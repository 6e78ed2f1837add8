"""Users' ships and crews."""

from pathlib import Path

import pytest

import starfray
from starfray import Battle, StarfrayError
from tests.drifters.bridge import gun, ship

CORVETTE = Path(__file__).parents[2] / "configs" / "ships" / "drifters_corvette.toml"
DRIFTERS = starfray.ruleset("drifters")


def test_the_example_ship_fights_with_its_crew_and_craft():
    corvette = DRIFTERS.ship(CORVETTE)
    assert [(m.agility, m.gunnery) for m in corvette.crew[3:]] == [(4, 3), (4, 1)]
    assert [(mount.damage, mount.guns) for mount in corvette.mounts] == [(4, 2), (5, 1)]
    battle = Battle("drifters", red=[CORVETTE], blue=["cm_440"], seed=0)
    assert list(battle.ships.values()) == ["Red Picket Corvette", "Red Sandfly", "Blue CM-440"]
    while not battle.done:
        battle.apply(battle.scripted_action())
    assert battle.ending != "round_limit"


def test_spelling_and_line_ends_change_nothing(tmp_path):
    text = CORVETTE.read_text("utf-8")
    for plain, odd in {
        '"pulse_laser"': '" Pulse Laser"',
        '"marine"': '"MARINE "',
        '"veteran"': '"Veteran"',
        '"mount_1"': '"Mount-1"',
        '"sandfly"': '"Sandfly"',
        "hull_points": "Hull-Points",
        "model =": "MODEL =",
        "\n": "\r\n",
    }.items():
        text = text.replace(plain, odd)
    (tmp_path / "odd.toml").write_bytes(text.encode("utf-8-sig"))
    assert DRIFTERS.ship(tmp_path / "odd.toml") == DRIFTERS.ship(CORVETTE)


@pytest.mark.parametrize(
    ("figures", "message"),
    [
        (ship(crew=["helm", "helm"]), "Two of the crew have the post helm"),
        (ship(crew=["mount_1"]), "The post mount_1 has no weapon"),
        (ship(crew=["cook"]), "Unknown post 'cook'"),
        (ship(crew=[{"grade": "ace"}]), "Unknown grade 'ace'"),
        (ship("railgn"), "Did you mean 'railgun'"),
        (ship(gun(min_range="long", max_range="short")), "min_range is beyond max_range"),
        (ship(bays=[{"craft": ["rookery"]}]), "Unknown craft 'rookery'"),
    ],
)
def test_a_faulty_ship_is_refused_with_its_cause(figures, message):
    with pytest.raises(StarfrayError, match=message):
        DRIFTERS.ship(figures)
