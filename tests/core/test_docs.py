"""The docs' Python samples run, and their links lead somewhere."""

import re
from pathlib import Path

import pytest

from tests.core.test_processes import output, python

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_samples_and_links(page, tmp_path, monkeypatch):
    text = page.read_text("utf-8")
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    monkeypatch.chdir(tmp_path)
    for sample in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        if "joust" in sample:  # it registers a ruleset, which would outlast the test
            output(python(sample, ROOT / "examples"))
        else:
            exec(sample, {})
