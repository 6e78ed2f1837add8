"""What positions of the first revision lack."""

from starfray.core.names import NOBODY
from starfray.core.sides import all_slots
from starfray.d20.parts import Mount
from starfray.d20.state import Battle
from starfray.d20.vocabulary.equipment import Arrangement, Weapon


def upgrade(battle: Battle, revision: int) -> None:
    """The first revision saved a weapon's kind, and took its figures from the table."""
    for slot in all_slots(battle):
        design = battle.ships[slot].design
        for mount in design.mounts[: design.mount_count]:
            if mount.dice == 0 and mount.weapon != NOBODY:
                weapon, arrangement = Weapon.at(mount.weapon), Arrangement.at(mount.arrangement)
                fitted = Mount.model_construct(
                    weapon=weapon, count=mount.count, arrangement=arrangement
                )
                fitted.write_figures(mount)
