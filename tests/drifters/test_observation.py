"""What an observation shows of the mounts and people between which a crew must choose."""

import pytest

from tests.drifters.bridge import at, duel, gun, position, post, ship
from tests.support import legal, seen

# A weight of fire is the damage and one extra Success, less the target's Armor.
GUNS, WEIGHTS = (gun(damage=4), gun(damage=7)), (4 + 1 - 2, 7 + 1 - 2)


def after(order, crew):
    battle = duel(ship(*GUNS, crew=crew), ship(armor=2))
    while order not in legal(battle):
        battle.apply("pass")
    battle.apply(order)
    return battle


def test_a_mount_that_is_to_be_named_shows_its_weight():
    battle = after("boost_weapons", ["helm", "engineering", "mount_0", "mount_1"])
    assert post(battle) == "engineering"
    assert [seen(battle, f"mount_weights_{k}") for k in range(3)] == pytest.approx([*WEIGHTS, 0])


def test_a_person_who_is_to_be_named_shows_their_post():
    battle = position(
        at(0, ship(*GUNS, crew=["mount_1", "helm", "medical", "mount_0"])), at(2, ship(armor=2))
    )
    for order in ("fire", "fire", "coordinate"):
        while order not in legal(battle):
            battle.apply("pass")
        battle.apply(order)
    found = [seen(battle, f"crew_guns_{k}") for k in range(4)]
    assert found == pytest.approx([WEIGHTS[1], -5, 0, WEIGHTS[0]])


@pytest.mark.parametrize(
    ("state", "needed"), [({"jammed": True}, 1), ({"reloading": 2}, 1), ({"reloading": 1}, 0)]
)
def test_a_mount_needs_reloading_unless_it_will_be_ready_by_itself(state, needed):
    battle = position(at(0, ship(gun(slow_firing=2)), mounts=[state]), at(2))
    assert seen(battle, "own.needs_reloading") == needed
