"""A seeded battle's transcript is checked in, so that a change of rules shows as a diff."""

from pathlib import Path

from scripts.make_samples import transcript

SAMPLES = Path(__file__).parents[1] / "samples"


def test_the_transcript_is_unchanged(name):
    """After a deliberate change, run scripts/make_samples.py."""
    assert transcript(name) == (SAMPLES / f"{name}.transcript.txt").read_text("utf-8")
