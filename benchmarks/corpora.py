"""The clips that a corpus's `cohort.csv` lists."""

from pathlib import Path

import pandas as pd


def clips_of(corpus: Path) -> pd.DataFrame:
    """With absolute paths, so that the table may be saved anywhere."""
    clips = pd.read_csv(corpus / "cohort.csv", dtype={"speaker": str})
    return clips.assign(file=[str(corpus.resolve() / file) for file in clips["file"]])


def labelled_clips(corpus: Path) -> pd.DataFrame:
    return clips_of(corpus).dropna(subset="stress")
