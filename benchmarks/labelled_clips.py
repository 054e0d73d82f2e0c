"""A corpus's clips that have a `stress` label."""

from pathlib import Path

import pandas as pd


def labelled_clips(corpus: Path) -> pd.DataFrame:
    clips = pd.read_csv(corpus / "cohort.csv", dtype={"speaker": str}).dropna(subset="stress")
    return clips.assign(file=[str(corpus.resolve() / file) for file in clips["file"]])
