"""Die codes as people write them: `3D+2`."""

from __future__ import annotations

import re
from typing import Annotated, Any

from pydantic import PlainValidator

from starfray.d6.state import MAX_DICE, PIPS_A_DIE, Code
from starfray.errors import StarfrayError

_PATTERN = re.compile(r"([0-9]{1,2})D(?:\+([0-9]))?")


def dice_and_pips(typed: object) -> tuple[int, int]:
    """A code such as `3D+2` or `4d`. A bare whole number is that many dice."""
    text = f"{typed}D" if type(typed) is int else typed
    found = _PATTERN.fullmatch("".join(text.upper().split())) if isinstance(text, str) else None
    if not found or int(found[1]) > MAX_DICE or int(found[2] or 0) >= PIPS_A_DIE:
        raise StarfrayError(
            f"{repr(typed)[:40]} is not a die code such as '3D+2', of 0 to {MAX_DICE} dice and 0"
            f" to {PIPS_A_DIE - 1} pips"
        )
    return int(found[1]), int(found[2] or 0)


def spelt(dice: int, pips: int) -> str:
    return f"{dice}D+{pips}" if pips else f"{dice}D"


def from_pips(pips: int) -> str:
    return spelt(*divmod(pips, PIPS_A_DIE))


def write_code(code: Code | Any, typed: str) -> None:
    code.dice, code.pips = dice_and_pips(typed)


DieCode = Annotated[str, PlainValidator(lambda typed: spelt(*dice_and_pips(typed)))]
