"""Write requirements.lock: what Starfray and its extras need, at the versions installed here."""

import tomllib
from importlib.metadata import requires, version
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
EXTRAS = ("train", "serve", "ray", "dev")
BUILDERS = ["hatchling", "editables"]  # pinned too, so that the install needs nothing unlisted


def needed(requirements: list[str]) -> set[str]:
    found: set[str] = set()
    waiting = [Requirement(text) for text in requirements]
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        applies = not requirement.marker or requirement.marker.evaluate({"extra": ""})
        if applies and name not in found:
            found.add(name)
            waiting += map(Requirement, requires(name) or ())
    return found


if __name__ == "__main__":
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [text for extra in EXTRAS for text in project["optional-dependencies"][extra]]
    names = sorted(needed([*project["dependencies"], *extras, *BUILDERS]))
    pins = "".join(f"{name}=={version(name).partition('+')[0]}\n" for name in names)
    (ROOT / "requirements.lock").write_text(f"# Written by scripts/make_lock.py.\n{pins}", "utf-8")
