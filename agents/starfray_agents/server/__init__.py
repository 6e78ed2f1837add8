"""The HTTP API and the browser page, which need the `serve` extra."""

from importlib.util import find_spec

from starfray.errors import MissingExtra

if not all(map(find_spec, ("fastapi", "uvicorn"))):
    raise MissingExtra("This needs the serve extra. In a clone of Starfray: pip install '.[serve]'")
