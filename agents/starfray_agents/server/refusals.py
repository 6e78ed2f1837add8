"""Every refusal has one form: a 4xx status, the field at fault and the reason."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from starfray.errors import DiceNeeded, StarfrayError


class DiceWanted(BaseModel):
    purpose: str
    sides: list[int] = Field(description="Of each die that the roll still lacks.")


class Problem(BaseModel):
    field: str = Field(description="A key of the body, with dots between levels, or a header.")
    error: str
    dice_needed: DiceWanted | None = Field(None, description="If the dictated dice ran out.")


class Refusal(Exception):
    def __init__(self, status: int, field: str, error: str, dice: DiceWanted | None = None) -> None:
        super().__init__(error)
        self.status = status
        self.problem = Problem(field=_spellable(field), error=_spellable(error), dice_needed=dice)

    def response(self) -> JSONResponse:
        return JSONResponse(self.problem.model_dump(exclude_none=True), self.status)


def _spellable(text: str) -> str:
    """A message may quote the input, in which JSON allows half of a surrogate pair."""
    return text.encode(errors="backslashreplace").decode()[:2000]


@contextmanager
def blaming(field: str, status: int = 422) -> Iterator[None]:
    """Lay a mistake at this field, or at the part of it with which the message begins."""
    try:
        yield
    except DiceNeeded as error:
        wanted = DiceWanted(purpose=error.purpose, sides=error.sides)
        raise Refusal(status, "dice", str(error), wanted) from None
    except StarfrayError as error:
        part = re.match(rf"{re.escape(field)}(\.\w+)+", str(error))
        raise Refusal(status, part[0] if part else field, str(error)) from None


def answer_refusals(app: FastAPI) -> None:
    def refused(_: Any, refusal: Any) -> JSONResponse:
        return refusal.response()

    def invalid(_: Any, error: Any) -> JSONResponse:
        fault = error.errors()[0]
        if fault["type"] == "json_invalid":
            return Refusal(400, "body", f"It is not JSON: {fault['ctx']['error']}.").response()
        field = ".".join(map(str, fault["loc"][1:])) or "body"
        message = fault["msg"].removeprefix("Value error, ")
        return Refusal(422, field, f"{field}: {message}").response()

    def unrouted(_: Any, error: Any) -> JSONResponse:
        field = {400: "body", 405: "method"}.get(error.status_code, "path")
        response = Refusal(error.status_code, field, f"{error.detail}.").response()
        response.headers.update(error.headers or {})
        return response

    app.add_exception_handler(Refusal, refused)
    app.add_exception_handler(RequestValidationError, invalid)
    app.add_exception_handler(HTTPException, unrouted)
