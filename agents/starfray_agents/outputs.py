"""The one way in which a command claims the files that it is to write, before it does any work."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from starfray.errors import StarfrayError
from starfray.files.reading import FilePath, located

HEAD_BYTES = 1 << 16
WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
ELSEWHERE = "Choose another folder or name"


class Kind(NamedTuple):
    """A kind of output. Only a file that begins as ours do is ever replaced by one."""

    noun: str
    beginning: bytes  # a regular expression

    def holds(self, path: Path) -> bool:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
        return not head or re.match(self.beginning, head, re.DOTALL) is not None


_STORED = rb'\{\s*"format": ?\d+,\s*"environment": ?"starfray/[^"]*",'
REPLAY = Kind("replay", _STORED + rb'.*"start":\{')
VECTORS = Kind("file of test vectors", _STORED + rb'.*"cases":\[')
RUN = Kind("run", _STORED + rb'.*"recipe": \{')
RESULTS = Kind("results", _STORED + rb' "scenario": .*"captain": ')
KIT = Kind("kit", _STORED + rb' "revision": \d+, "kit": ')
PART_OF_NO_KIT = Kind("part of a kit", rb"(?!)")  # unless the kit's description lists it
GAUNTLET = Kind("gauntlet", _STORED + rb'.*"gauntlet": ')
GAUNTLET_TABLE = Kind("gauntlet table", rb"Starfray gauntlet \d")
MATCHUPS = Kind("table of matchups", b"\xef\xbb\xbfstudy,variant,value,ship,captain,")
REPORT = Kind("report", rb"\s*<!doctype html>.*default-src 'none'.* tournament</title>")
CAPTAIN = Kind("captain", rb"\x08.\x12\x08starfray")  # ONNX's IR version and producer
CHECKPOINT = Kind("checkpoint", rb"PK.*weights.*optimiser")
CURVE = Kind("learning curve", rb"\x89PNG.{8}IHDR\0\0\x02\xc0\0\0\x01\x8c.*Matplotlib")  # 704 x 396
ANIMATION = Kind("animation", rb"GIF89a.{0,1024}Starfray")
SELF_CHECKING = Kind("file", b"")  # whose writer opens it first, and refuses it if it is not ours


@contextmanager
def claim(
    outputs: Mapping[Path, Kind], inputs: Iterable[object] = (), folders: Iterable[Path] = ()
) -> Iterator[None]:
    """Keep other commands from these files for a while, or refuse with nothing changed.

    `inputs` is what the command was given: any that names a file is protected. `folders` are to
    take further files, under new names.
    """
    read = [given for given in inputs if isinstance(given, str | os.PathLike)]
    with ExitStack() as held:
        for path, kind in outputs.items():
            with _blaming(path):
                target = located(path)
                _refuse_to_replace(path, target, kind, read)
                held.enter_context(_folder(target.parent))
                held.enter_context(_lock(path, target))
        for folder in folders:
            with _blaming(folder):
                held.enter_context(_folder(located(folder)))
        yield


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StarfrayError(f"Cannot write {path}: {error.strerror}. {ELSEWHERE}.") from None


def _refuse_to_replace(path: Path, target: Path, kind: Kind, inputs: list[FilePath]) -> None:
    if not target.exists():
        return
    if not target.is_file():
        what = "a folder" if target.is_dir() else "not a plain file"
        raise StarfrayError(f"{path} is {what}. {ELSEWHERE}.")
    if any(_is_same_file(target, given) for given in inputs):
        raise StarfrayError(f"{path} is one of this command's inputs. {ELSEWHERE}.")
    _refuse_if_read_only(target)
    if not kind.holds(target):
        raise StarfrayError(
            f"{path} exists, and is no {kind.noun} that Starfray wrote. {ELSEWHERE}, or move it."
        )


def _is_same_file(target: Path, given: FilePath) -> bool:
    try:
        return target.samefile(located(given))
    except (OSError, StarfrayError):  # not every input is a file
        return False


def _refuse_if_read_only(path: Path) -> None:
    """By its mode too, which neither root nor a rename over the file would heed."""
    if not (path.stat().st_mode & WRITABLE and os.access(path, os.W_OK)):
        raise StarfrayError(f"{path} is read-only. {ELSEWHERE}, or make it writable.")


@contextmanager
def _folder(folder: Path) -> Iterator[None]:
    """Any part of it that has to be made is removed again if it stays empty."""
    lineage = [folder, *folder.parents]
    missing = [each for each in lineage if not each.exists()]
    nearest = lineage[len(missing)]
    if not nearest.is_dir():
        raise StarfrayError(f"Cannot write in {nearest}: it is a file. {ELSEWHERE}.")
    _refuse_if_read_only(nearest)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        with suppress(OSError):
            for made in missing:
                made.rmdir()


@contextmanager
def _lock(path: Path, target: Path) -> Iterator[None]:
    """The system lets go of it if the process dies."""
    lock = FileLock(mark := target.with_name(f".{target.name}.starfray-lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise StarfrayError(
            f"{path} is in use by another command. {ELSEWHERE}, or wait for that to finish."
        ) from None
    try:
        yield
    finally:
        with suppress(OSError):
            mark.unlink()
        lock.release()
