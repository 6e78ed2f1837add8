"""`py:MODULE:NAME`. Only what a user has named is imported, and never what a stored file names."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from starfray.errors import StarfrayError

PREFIX = "py:"

_GIVEN: dict[str, Any] = {}  # what has been handed over in Python, which may have no module


def is_python(name: object) -> bool:
    return isinstance(name, str) and name.strip().lower().startswith(PREFIX)


def name_of(code: Any) -> str:
    named = code if hasattr(code, "__qualname__") else type(code)
    return f"{PREFIX}{named.__module__}:{named.__qualname__}"


def remembered(code: Any) -> str:
    """A name under which this process will find `code` again."""
    name = first = name_of(code)
    while _GIVEN.setdefault(name, code) is not code:
        name = f"{first}#{len(_GIVEN)}"
    return name


def look_in(folder: Path) -> None:
    """Last of all places, so that a file there never hides an installed package."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def imported(name: str) -> Any:
    """The module may be installed, or lie in the working folder."""
    if name in _GIVEN:
        return _GIVEN[name]
    module, _, inside = (part.strip() for part in name.strip()[len(PREFIX) :].partition(":"))
    if not all(word.isidentifier() for word in f"{module}.{inside}".split(".")):
        raise StarfrayError(f"{name!r} is not of the form py:MODULE:NAME, such as py:bots:act.")
    look_in(Path.cwd())
    with blaming(f"Importing {name}"):
        found = resolve_name(f"{module}:{inside}")
    if not callable(found):
        raise StarfrayError(f"{name} is a {type(found).__name__}, which cannot be called.")
    return found


@contextmanager
def blaming(culprit: str) -> Iterator[None]:
    """An error in a user's code becomes one that says whose it is, and where."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if not _is_a_librarys(frame.filename)]
        place = f" ({own[-1].filename}, line {own[-1].lineno})" if own else ""
        raise StarfrayError(f"{culprit} raised {type(error).__name__}: {error}{place}") from error


def _is_a_librarys(file: str) -> bool:
    folders = sys.prefix, sys.base_prefix, str(Path(__file__).parents[1])
    return file.startswith(("<frozen", *folders))
