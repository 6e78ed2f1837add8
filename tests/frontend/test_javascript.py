"""The JavaScript captain and its Trek example, under Node."""

import json
import subprocess

import pytest

from starfray import StarfrayError, ruleset
from starfray_agents import load_captain
from starfray_agents.captains.file import CaptainFile
from starfray_agents.captains.loading import ace_file
from starfray_agents.captains.vectors import beside, vectors
from tests.frontend.tools import ROOT, need_node, sample

JS = ROOT / "js"
TREK = ruleset("trek")


def node(*arguments):
    need_node()
    done = subprocess.run(["node", *map(str, arguments)], cwd=JS, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def script(file, *arguments):
    """What one of the scripts beside this file prints, as JSON."""
    return json.loads(node(ROOT / "tests" / "frontend" / file, *arguments))


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    from starfray_agents.training.export import export

    file = tmp_path_factory.mktemp("export") / "captain.onnx"
    export(ROOT / "tests" / "samples" / "format-1" / "run", file)
    return file


def test_a_shipped_captain_agrees_with_python_on_1000_positions(name, tmp_path):
    ace, file = ace_file(ruleset(name)), tmp_path / "vectors.json"
    written = vectors(CaptainFile(ace), 1000, positions=False)
    assert len({json.dumps(case["fields"]) for case in written["cases"]}) > 950
    file.write_text(json.dumps(written))
    assert node("examples/check-vectors.js", ace, file) == "1000 of 1000 cases agree.\n"


def test_export_writes_vectors_that_a_port_passes(exported):
    assert (
        node("examples/check-vectors.js", exported, beside(exported)) == "32 of 32 cases agree.\n"
    )


def test_the_example_is_played_to_its_end():
    assert node("examples/play-trek.js").endswith((" wins.\n", "The battle is a draw.\n"))


def test_the_guides_sample_gives_a_legal_order():
    code = sample("javascript.md", r"```js\n(.*?)```")
    code = code.replace('"trek-v0.onnx"', json.dumps(str(ace_file(TREK))))
    order = node("--input-type=module", "--eval", code).strip()
    assert order in ("pass", "pursue", "flee", "attack_enemy_0")


def test_a_wrong_or_damaged_captain_is_refused_with_the_reason(exported, tmp_path):
    whole = exported.read_bytes()
    middle = whole.rindex(b"shared_0.weight") + 500
    cases = [
        (ace_file(ruleset("d6")).read_bytes(), "captain for starfray/d6-v0"),
        (whole.replace(b"trek-v0", b"trek-v7"), "starfray/trek-v7"),
        (whole.replace(b'"format": 1', b'"format": 9'), "format 1, not 9"),
        (whole[: len(whole) // 2], "damaged"),
        (b"", "damaged"),
        (b"<!doctype html>", "damaged"),
        (whole.replace(b'"fields"', b'"fielts"'), "damaged"),
        (whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :], "checksum"),
    ]
    files = [tmp_path / f"{number}.onnx" for number in range(len(cases))]
    for file, (content, reason) in zip(files, cases, strict=True):
        file.write_bytes(content)
        with pytest.raises(StarfrayError, match=reason):
            load_captain("trek", file)
    for refusal, (_, reason) in zip(
        script("misuse.mjs", ace_file(TREK), *files)["files"], cases, strict=True
    ):
        assert reason in refusal


def test_bad_input_is_refused_and_the_levels_differ():
    found = script("misuse.mjs", ace_file(TREK))
    assert found["inputs"] == [
        'Unknown field "own.shields".',
        'The field "dice" must be a number, not NaN.',
        'Unknown action "dance".',
        "At least one action must be legal.",
        'Unknown level "admiral". Choose from: ace, officer, cadet.',
        "temperature must be 0 or more, not -1.",
    ]
    logits, tolerances = found["logits"], load_captain("trek", "ace").manifest["tolerances"]
    for level, tolerance in (tolerances | {"ace": 0}).items():
        close = [name for name in logits if logits[name] >= max(logits.values()) - tolerance]
        assert found["orders"][level] == close


def test_a_weaker_level_gives_up_only_where_the_ace_would():
    found = script("misuse.mjs", ace_file(TREK))
    assert found["ranked"] == ["pursue", "self_destruct"]
    assert found["careless"] == "pursue"
