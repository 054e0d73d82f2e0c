"""A plan as it was typed, mistakes and all. Each edit returns a changed copy."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

FIGURES = ("size", "prevalence %")
"""The last two columns. Those before them define the groups."""
Place = tuple[int, int]
"""A row and a column."""


@dataclass(frozen=True)
class Sheet:
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    title: str = "New plan"
    """Until it has a file."""
    notice: str = ""
    """Where its figures came from. It is shown with them, in reports too."""

    @property
    def size_column(self) -> int:
        return len(self.columns) - len(FIGURES)

    def with_cells(self, texts: Mapping[Place, str]) -> "Sheet":
        """Rows are added as needed."""
        rows = [list(row) for row in self.rows]
        for (row, column), text in texts.items():
            rows += [[""] * len(self.columns) for _ in range(len(rows), row + 1)]
            rows[row][column] = text.strip()
        return self._with_rows(rows)

    def with_new_row(self, place: int) -> "Sheet":
        return self._with_rows([*self.rows[:place], [""] * len(self.columns), *self.rows[place:]])

    def without_rows(self, places: Collection[int]) -> "Sheet":
        kept = [row for place, row in enumerate(self.rows) if place not in places]
        return self._with_rows(kept or [[""] * len(self.columns)])

    def with_new_column(self, name: str) -> "Sheet":
        at = self.size_column
        wider = replace(self, columns=(*self.columns[:at], self._unused(name), *FIGURES))
        return wider._with_rows((*row[:at], "", *row[at:]) for row in self.rows)

    def without_column(self, at: int) -> "Sheet":
        narrower = replace(self, columns=self.columns[:at] + self.columns[at + 1 :])
        return narrower._with_rows(row[:at] + row[at + 1 :] for row in self.rows)

    def with_column_named(self, at: int, name: str) -> "Sheet":
        name = self.without_column(at)._unused(name)
        return replace(self, columns=(*self.columns[:at], name, *self.columns[at + 1 :]))

    def _unused(self, name: str) -> str:
        taken = {each.casefold() for each in (*self.columns, "prevalence")}
        candidates = (name if number == 1 else f"{name} {number}" for number in count(1))
        return next(each for each in candidates if each.casefold() not in taken)

    def _with_rows(self, rows: Iterable[Sequence[str]]) -> "Sheet":
        return replace(self, rows=tuple(map(tuple, rows)))


BLANK = Sheet(("sex", "age", *FIGURES), (("",) * 4,) * 4)


def figure_texts(size: float, prevalence: float, digits: int = 10) -> tuple[str, str]:
    return f"{size:.12g}", f"{100 * prevalence:.{digits}g}"
