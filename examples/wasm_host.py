"""python wasm_host.py KIT [SEED]: a kit's rules in a host that knows nothing of Starfray.

Red gives random orders, and the module's own best tactic flies blue. It needs `wasmtime`.
"""

import json
import random
import struct
import sys
from pathlib import Path
from typing import Any

from wasmtime import Instance, Module, Store

RED, NOBODY, BEST_TACTIC = 0, -1, 0

folder, seed = Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0
kit = json.loads((folder / "kit.json").read_bytes())
store = Store()
module = Module.from_file(store.engine, folder / "rules.wasm")
exports: Any = Instance(store, module, []).exports(store)


def call(name: str, *arguments: int) -> Any:
    return exports[name](store, *arguments)


def observation() -> tuple[float, ...]:
    """What a captain's network takes, for the ship that is to decide."""
    call("observe", call("ship"))
    start, count = call("observation"), len(kit["fields"])
    return struct.unpack(f"<{count}f", exports["memory"].read(store, start, start + 4 * count))


# A line-up has a byte for each ship: its place in kit.json, plus 1.
red, blue = 1, 2
print(f"{kit['ships'][red - 1]['name']} against {kit['ships'][blue - 1]['name']}")
if call("set_up", 0, red, blue) < 0 or call("begin", seed, seed + 1) < 0:
    sys.exit("The battle cannot begin.")

whims = random.Random(seed)
while (side := call("side")) != NOBODY:
    legal = [action for action in range(len(kit["actions"])) if call("is_legal", action)]
    action = whims.choice(legal) if side == RED else call("choose", BEST_TACTIC)
    print(("red", "blue")[side], kit["actions"][action], f"{sum(observation()):.3f}")
    if call("step", action) < 0:
        sys.exit("The order was refused.")
print(f"Red's reward: {call('red_reward')}")
