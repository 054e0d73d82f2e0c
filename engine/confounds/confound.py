"""One thing, other than the condition, that a model might be hearing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.confounds import bands
from engine.errors import VoxlensError
from engine.limits import MOST_CONFOUND_GROUPS

MISSING = "missing"
MOST_GROUPS_OF_ONE = 50
"""Past this many groups, a column with a value for almost every row is an identifier."""
FEW_VALUES = 6
FEW_CODES = 12
"""Numbers are categories when they take FEW_VALUES values, or count from 0 or 1 up to this."""


@dataclass(frozen=True)
class Confound:
    """Every array has one row a recording."""

    name: str
    groups: tuple[str, ...]
    """Categories or bands in the order to show them; MISSING is last where any value is."""
    codes: NDArray[np.int64]
    """An index into `groups`."""
    numbers: NDArray[np.float64] | None = None
    """The values behind the bands of a numeric confound, NaN where missing."""
    bands_only: bool = False
    """A quantity such as age that the table gives only as bands."""

    @classmethod
    def from_numbers(
        cls, name: str, values: ArrayLike, edges: Sequence[float] | None = None
    ) -> "Confound":
        """NaN is missing, and an edge belongs to the band above it.

        Without edges, a few distinct values are categories, and more are cut into about three
        bands. Bands that hold nobody are left out.
        """
        numbers = np.asarray(values, dtype=float)
        known = np.isfinite(numbers)
        numbers = np.where(known, numbers, np.nan)
        distinct = np.unique(numbers[known])
        coded = len(distinct) > 0 and distinct[0] in (0, 1) and distinct[-1] <= FEW_CODES
        coded = coded and bool((distinct % 1 == 0).all())
        few = len(distinct) <= FEW_VALUES
        # A few ages far apart, such as 25, 35 and 45, stand for bands just as codes do.
        spaced = few and len(distinct) > 1 and bool((np.diff(distinct) >= 5).all())
        bands_only = bands.names_age(name) and (coded or spaced)
        if edges is not None and len(edges):
            if not np.isfinite(edges).all():
                raise VoxlensError(f"The band edges of '{name}' must be numbers, such as 40,55.")
            cuts = sorted(set(edges))
        elif few or coded:
            groups = [bands.show_number(value) for value in distinct]
            codes = np.where(known, np.searchsorted(distinct, numbers), len(groups))
            return cls(name, (*groups, MISSING), codes, None, bands_only)._without_empty_groups()
        else:
            cuts = bands.readable_edges(numbers[known])
        codes = np.where(known, np.searchsorted(cuts, numbers, side="right"), len(cuts) + 1)
        groups = [*bands.band_names(cuts), MISSING]
        return cls(name, tuple(groups), codes, numbers, bands_only)._without_empty_groups()

    @classmethod
    def from_categories(cls, name: str, values: Sequence[str | None]) -> "Confound":
        """None and blank text are missing. Bands such as "20-29" and "65+" are put in order."""
        confound = cls.describing_groups(name, values)
        count = len(confound.groups)
        if count > MOST_CONFOUND_GROUPS or count > max(MOST_GROUPS_OF_ONE, 0.9 * len(values)):
            raise VoxlensError(
                f"The confound '{name}' has {count:,} different values in {len(values):,} rows, "
                f"too many to compare people within each. The limit is {MOST_CONFOUND_GROUPS}, or "
                f"{MOST_GROUPS_OF_ONE} where almost every row has its own. Merge its values into "
                "fewer groups, or leave it out."
            )
        return confound

    @classmethod
    def describing_groups(cls, name: str, values: Sequence[str | None]) -> "Confound":
        """The same for a table with a row a group, where every value may well be different."""
        texts = [(value.strip() if isinstance(value, str) else "") or MISSING for value in values]
        groups = sorted(set(texts) - {MISSING}, key=_natural_order)
        positions = {group: bands.band_position(group) for group in groups}
        banded = 2 * sum(at is not None for at in positions.values()) > len(groups)
        if banded:
            groups.sort(key=lambda group: positions[group] or (np.inf, 0))
        elif bands.names_age(name):
            groups.sort(key=bands.age_word_position)
        index = {group: code for code, group in enumerate([*groups, MISSING])}
        codes = np.array([index[text] for text in texts], dtype=np.int64)
        bands_only = banded or bands.names_age(name)
        return cls(name, (*groups, MISSING), codes, None, bands_only)._without_empty_groups()

    def take(self, rows: NDArray[np.intp] | NDArray[np.bool_]) -> "Confound":
        """These rows alone, without the groups that none of them is in."""
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return replace(
            self,
            groups=tuple(self.groups[code] for code in used),
            codes=codes.astype(np.int64),
            numbers=None if self.numbers is None else self.numbers[rows],
        )

    def known(self) -> NDArray[np.bool_]:
        """The rows that have a value."""
        return np.array([group != MISSING for group in self.groups], dtype=bool)[self.codes]

    def _without_empty_groups(self) -> "Confound":
        return self.take(np.arange(len(self.codes)))


def _natural_order(text: str) -> tuple[list[str | int], str]:
    """Sorts "room 2" before "room 10"."""
    parts = re.split(r"(\d{1,18})", text.casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)], text
