"""Choosing the rows that fit on a page. The CSV files have the rest."""

import pandas as pd

from engine.reports.results import Results
from engine.reports.wording import headline_metric

MOST_ROWS = 32


def headline_groups(results: Results) -> pd.DataFrame:
    """A row a group, with the headline metric."""
    groups = results.assessment.groups
    return groups[groups["metric"] == headline_metric(results.target)]


def largest(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows with the most speakers, in their own order.

    Confounds take turns, so that two hundred sites do not crowd out two sexes.
    """
    frame = frame.reset_index(drop=True)
    sizes = frame.groupby("confound")["speakers"] if "confound" in frame else frame["speakers"]
    turns = sizes.rank(method="first", ascending=False)
    return frame.loc[turns.nsmallest(MOST_ROWS).index.sort_values()]


def omission(frame: pd.DataFrame, table: str) -> str:
    """Says what `largest` left out of `frame`, if anything."""
    if len(frame) <= MOST_ROWS:
        return ""
    return f" Only the {MOST_ROWS} largest of {len(frame):,} are shown; tables/{table}.csv has all."
