"""New processes: imports, the compile cache, fork and spawn, and a ruleset from outside."""

import multiprocessing
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import starfray

ROOT = Path(__file__).parents[2]
COMPILING = "Compiling the joust rules"
ONE_SHOT = """
import joust, starfray
battle = starfray.Battle("joust", red="lancer", blue="lancer", seed=0)
battle.apply("pass"); battle.apply("pass"); battle.apply("fire_enemy_0")
print(len(battle.events(latest=True)[0].dice))
"""


def python(code, *paths, **variables):
    path = os.pathsep.join(map(str, [*paths, ROOT / "envs", ROOT / "agents"]))
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": path} | variables, **options
    )


def output(process):
    out, errors = process.communicate()
    assert process.returncode == 0, errors
    return out.strip(), errors


def test_help_and_import_load_neither_torch_nor_numba():
    code = """
import sys, starfray, starfray_agents.cli as cli
try: cli.main(["--help"])
except SystemExit: print(sorted({"torch", "numba"} & set(sys.modules)))
"""
    assert output(python(code))[0].endswith("[]")


def test_a_name_that_the_locale_cannot_spell_is_still_printed(tmp_path):
    cutter = (ROOT / "configs/ships/trek_cutter.toml").read_text("utf-8")
    (tmp_path / "ship.toml").write_text(cutter.replace("Customs", "Zoë's"), "utf-8")
    line = ["duel", "trek", "--red", str(tmp_path / "ship.toml")]
    code = f"from starfray_agents.cli import main; main({line})"
    assert "Red Zo\\xeb's Cutter" in output(python(code, PYTHONIOENCODING="ascii"))[0]


def test_without_torch_captains_fly_and_training_names_its_extra():
    code = """
import sys; sys.modules["torch"] = None
from starfray_agents import cli, evaluate
print(evaluate("trek", sys.argv[0], battles=20, seed=0)[0].battles)
try: cli.main(["train", "trek"])
except SystemExit as stop: print(stop.code)
""".replace("sys.argv[0]", repr(str(ROOT / "tests/samples/format-1/run/captain.onnx")))
    out, errors = output(python(code))
    assert out.split() == ["20", "2"]
    assert ".[train]" in errors


def test_the_cache_serves_two_compilers_at_once_and_follows_the_rules(tmp_path):
    shutil.copytree(ROOT / "examples/joust", tmp_path / "joust")
    start = partial(python, ONE_SHOT, tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache"))
    both = [output(process) for process in [start(), start()]]
    assert [out for out, _ in both] == ["6", "6"]
    assert any(COMPILING in errors for _, errors in both)
    assert output(start()) == ("6", "")
    game = tmp_path / "joust/game.py"
    game.write_text(game.read_text().replace("100, 10, 3", "100, 10, 4"))
    out, errors = output(start())
    assert (out, COMPILING in errors) == ("8", True)


def test_a_ruleset_from_outside_runs_from_an_install_with_nowhere_to_cache(tmp_path):
    """A file stands where each cache folder would go, which stops root too."""
    no_caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "envs/starfray", tmp_path / "starfray", ignore=no_caches)
    blocked = tmp_path / "starfray/jit/__pycache__"
    blocked.touch()
    code = """
import joust, gymnasium, starfray
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test
from starfray_agents import evaluate
api_test(starfray.env("joust"))
check_env(gymnasium.make("starfray/Joust-v0").unwrapped)
print(starfray.__file__, evaluate("joust", "scripted", "random", 2000, seed=0)[0].interval[0] > 0.5)
"""
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(blocked))
    out, errors = output(python(code, tmp_path, ROOT / "examples", **homes))
    assert out.endswith(f"{tmp_path}/starfray/__init__.py True")
    assert COMPILING in errors
    assert not list(tmp_path.rglob("*.nbc"))


def play(batch):
    for _ in range(30):
        batch.step(batch.random_actions())
    return batch.obs


@pytest.mark.filterwarnings("ignore:.*fork.*")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_threaded_batch_plays_the_same_in_a_child(method):
    batch = starfray.Batch("trek", 64, seed=0, threads=2)
    play(batch)
    with multiprocessing.get_context(method).Pool(1) as pool:
        in_child = pool.apply_async(play, (batch,)).get(timeout=300)
    assert np.array_equal(in_child, play(batch))


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_subproc_vec_env(method):
    from sb3_contrib.common.maskable.utils import get_action_masks
    from stable_baselines3.common.vec_env import SubprocVecEnv

    envs = SubprocVecEnv(
        [partial(gymnasium.make, "starfray:starfray/Trek-v0", illegal="raise")] * 2, method
    )
    try:
        envs.seed(0)
        envs.reset()
        assert (
            sum(envs.step(get_action_masks(envs).argmax(axis=1))[2].sum() for _ in range(150)) > 0
        )
    finally:
        envs.close()


def test_rules_edited_after_they_were_imported_are_not_cached_as_the_new_ones(tmp_path):
    shutil.copytree(ROOT / "examples/joust", tmp_path / "joust")
    edit = f"""
import joust, pathlib, starfray
starfray.ships("joust")
game = pathlib.Path({str(tmp_path / "joust/game.py")!r})
game.write_text(game.read_text().replace("100, 10, 3", "100, 10, 4"))
"""
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    assert output(python(edit + ONE_SHOT, tmp_path, **cache))[0] == "6"
    assert output(python(ONE_SHOT, tmp_path, **cache))[0] == "8"


def test_the_journals_key_follows_every_source(tmp_path):
    no_caches = shutil.ignore_patterns("__pycache__")
    for package in ("envs/starfray", "agents/starfray_agents"):
        shutil.copytree(ROOT / package, tmp_path / Path(package).name, ignore=no_caches)
    code = f"""
import pathlib, starfray
from starfray_agents.tournament.jobs import sources_of
found = [sources_of.__wrapped__(starfray.ruleset("d20"))]
for name in ("/d20/ships.py", "/d20/scenarios.toml", "/runtime/setups.py", "_agents/extras.py"):
    with pathlib.Path({str(tmp_path)!r}, "starfray" + name).open("a") as file:
        file.write("# edited")
    found.append(sources_of.__wrapped__(starfray.ruleset("d20")))
print(len({{each.digest for each in found}}), [each.as_imported for each in found])
"""
    assert output(python(code, tmp_path))[0] == "5 [True, False, False, False, False]"


def test_two_first_loads_at_once_leave_the_collector_as_it_was():
    code = """
import gc, threading, joust, starfray
before = gc.get_threshold(), gc.isenabled()
loads = [threading.Thread(target=starfray.Batch, args=(name, 2)) for name in ("joust", "trek") * 3]
[load.start() for load in loads], [load.join() for load in loads]
print((gc.get_threshold(), gc.isenabled()) == before)
"""
    assert output(python(code, ROOT / "examples"))[0] == "True"


def test_numbas_own_switch_runs_the_rules_as_plain_python():
    assert output(python(ONE_SHOT, ROOT / "examples", NUMBA_DISABLE_JIT="1")) == ("6", "")
