"""Self-play training and export, which need the `train` extra."""

from importlib.util import find_spec

from starfray.errors import MissingExtra

if not all(map(find_spec, ("torch", "stable_baselines3", "sb3_contrib", "onnx", "tensorboard"))):
    raise MissingExtra("This needs the train extra. In a clone of Starfray: pip install '.[train]'")
