"""Every built-in ruleset has one shape, and its folders say what is compiled."""

from starfray.jit.sources import imported_from

COMPILED = {"state", "vocabulary", "actions", "observation"}
PLAIN = {
    *("ships", "stat_block", "notation", "invention", "scenarios"),
    *("invariants", "drawing", "guide", "forecast", "shorthand"),
}
OPTIONAL = {"downtime", "parts", "designs", "upgrades"}
FOLDERS = {"rules", "tactics"}


def modules_in(folder):
    packages = {file.parent.name for file in folder.glob("*/__init__.py")}
    return packages | {file.stem for file in folder.glob("*.py")} - {"__init__"}


def test_a_ruleset_has_the_usual_modules_and_no_others(ruleset):
    assert modules_in(ruleset.folder) - OPTIONAL == COMPILED | PLAIN | FOLDERS
    assert {"flow", "rounds", "endings"} <= modules_in(ruleset.folder / "rules")
    assert {"scripts", "odds"} <= modules_in(ruleset.folder / "tactics")


def test_compiled_code_reaches_no_plain_module(ruleset):
    hooks = ruleset.prepare, ruleset.obey, ruleset.observe, ruleset.tactic, ruleset.redraw_hidden
    reached = imported_from(hook.__module__ for hook in hooks)
    own = (file for file in reached if file.is_relative_to(ruleset.folder))
    tops = {file.relative_to(ruleset.folder).parts[0].removesuffix(".py") for file in own}
    assert tops - {"designs"} == COMPILED | FOLDERS
    for name in PLAIN:
        for file in (*ruleset.folder.glob(f"{name}.py"), *ruleset.folder.glob(f"{name}/*.py")):
            assert "@rule" not in file.read_text("utf-8")
