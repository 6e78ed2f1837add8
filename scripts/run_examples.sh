#!/usr/bin/env bash
# Run the training examples in a virtual environment of their own: run_examples.sh [FOLDER]
set -euo pipefail
cd "$(dirname "$0")/.."
venv=${1:-runs/examples-venv}

python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --constraint requirements.lock --editable '.[train]' torchrl 'ray[tune]'
# RLlib's own extra pins an older Gymnasium, so its other needs are named here.
"$venv/bin/pip" install --quiet --constraint requirements.lock dm-tree lz4 ormsgpack scipy

"$venv/bin/python" examples/maskable_ppo.py
"$venv/bin/python" examples/torchrl_ppo.py
# Ray looks for an outward address and listens on it, so it gets a network of loopback alone.
unshare --net --map-root-user sh -c 'ip link set lo up && exec "$0" examples/rllib_ppo.py' "$venv/bin/python"
