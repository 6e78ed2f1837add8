#!/usr/bin/env bash
# Install the last commit outside the checkout, as a wheel and by git URL, and run the main job.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

install() { "$1/bin/pip" install --quiet --constraint "$root/requirements.lock" "$2"; }

main_job() {
    "$1/bin/starfray" train trek --out "$1/run" --steps 200000
    "$1/bin/starfray" export "$1/run" captain.onnx
    "$1/bin/starfray" eval trek captain.onnx --against random -n 700 --json
}

python3 -m venv by-git
install by-git "starfray[train] @ git+file://localhost$root"
main_job by-git

git clone --quiet "$root" source
python3 -m venv by-wheel
by-wheel/bin/pip wheel --quiet --no-deps --wheel-dir dist ./source
rm -rf source
wheel=$(ls dist/*.whl)
install by-wheel "$wheel"
by-wheel/bin/python -c 'import importlib.util, sys; sys.exit(bool(importlib.util.find_spec("torch")))'
for ruleset in $(by-wheel/bin/python -c 'import starfray; print(*starfray.rulesets())'); do
    by-wheel/bin/starfray ships "$ruleset" > /dev/null
    STARFRAY_JIT=0 by-wheel/bin/starfray duel "$ruleset" --seed 0 | tail -n 1
done
by-wheel/bin/starfray eval trek captain.onnx -n 700 --json
install by-wheel "$wheel[train]"
main_job by-wheel
echo "Both installs work, and the base install needs no torch."
