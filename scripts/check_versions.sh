#!/usr/bin/env bash
# Run the main job on the lowest versions that we allow under the oldest Python, and on the newest
# under the newest. OLDEST and NEWEST name the interpreters, and an argument picks one of the two.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
python3 -m venv tools
tools/bin/pip install --quiet uv

check() {
    local resolution=$1 bin=$scratch/$1/bin
    tools/bin/uv venv --quiet --python "$2" "$resolution"
    # From pyproject.toml, so that the bounds that it states count as direct ones.
    tools/bin/uv pip install --quiet --python "$bin/python" --resolution "$resolution" \
        --requirement "$root/pyproject.toml" --extra train --extra serve --extra kit --extra openspiel
    tools/bin/uv pip install --quiet --python "$bin/python" --no-deps "$root"
    "$bin/python" --version
    tools/bin/uv pip freeze --quiet --python "$bin/python" | grep -v '^nvidia' | paste -sd ' '
    "$bin/starfray" train --help > /dev/null
    for ruleset in trek drifters d6 d20; do "$bin/starfray" duel "$ruleset" -n 100 --json; done
    "$bin/starfray" train trek --out "$resolution/run" --steps 200000
    "$bin/starfray" eval trek "$resolution/run/captain.onnx" --against random -n 700 --json
    "$bin/starfray" train trek --out "$resolution/crew" --control station --steps 50000
    "$bin/starfray" tournament trek --ships galaxy,anvil -n 50 --out "$resolution/tournament"
    "$bin/starfray" duel trek --record "$resolution/battle.json" > /dev/null
    "$bin/starfray" replay "$resolution/battle.json" --gif "$resolution/battle.gif"
    "$bin/starfray" kit trek --out "$resolution/kit"
    "$bin/python" - "$root/examples/http_battle.py" << 'PYTHON'
import subprocess, sys
import pyspiel, starfray.openspiel
from starfray_agents.server.app import running

pyspiel.random_sim_test(pyspiel.load_game("starfray_trek(scenario=drill)"), 1, False, False)
with running() as address:
    subprocess.run([sys.executable, sys.argv[1], address], check=True, stdout=subprocess.DEVNULL)
PYTHON
    echo "The main job runs on the $resolution versions."
}

[ "${1:-}" = newest ] || check lowest-direct "${OLDEST:-python3.11}"
[ "${1:-}" = lowest ] || check highest "${NEWEST:-python3.13}"
