"""A table's demographic columns as confounds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.confounds.confound import Confound
from engine.errors import VoxlensError
from engine.findings import Finding
from engine.study.categories import read_categories
from engine.study.cohort import Cohort
from engine.study.column_names import is_sex
from engine.study.numbers import numeric_share, read_numbers
from engine.study.slips import check_ages, check_one_sex_each, slips_in, suspect_codes
from engine.text import column_key, folded

_CATEGORIES = "categories"
_CODES = re.compile(
    r"(recording )?(site|room|device|microphone|mic|centre|center|clinic|hospital|station|batch"
    r"|interviewer)( ?(id|no|number|code))?|.* (id|code)"
)


@dataclass(frozen=True)
class ConfoundSpec:
    column: str
    edges: tuple[float, ...] | None = None
    coded: bool = False
    """Its numbers are names, as of sites."""

    def __str__(self) -> str:
        edges = _CATEGORIES if self.coded else ",".join(f"{edge:g}" for edge in self.edges or ())
        return f"{self.column}={edges}" if edges else self.column


def parse_specs(specs: str | Sequence[str]) -> list[ConfoundSpec]:
    """`sex`, `age`, `age=40,55` or `ward=categories`."""
    parsed = [_parse(spec) for spec in ([specs] if isinstance(specs, str) else specs)]
    columns = [folded(spec.column) for spec in parsed]
    for spec in parsed:
        if columns.count(folded(spec.column)) > 1:
            raise VoxlensError(f"The confound {spec.column!r} is given twice. Give it once.")
    return parsed


def read_confounds(
    cohort: Cohort, specs: Sequence[ConfoundSpec]
) -> tuple[list[Confound], list[Finding]]:
    """Of the cohort's kept rows."""
    table, speakers = cohort.table.take(cohort.kept), cohort.speakers[cohort.kept].tolist()
    confounds: list[Confound] = []
    findings: list[Finding] = []
    for spec in specs:
        if folded(spec.column) == folded(cohort.target.name):
            raise VoxlensError(f"{spec.column!r} is the target, so it cannot be a confound too.")
        # A few stray words among numbers are slips, and must not turn ages into categories.
        coded = spec.coded or _CODES.fullmatch(column_key(spec.column))
        if spec.edges or (not coded and numeric_share(table.texts(spec.column)) >= 0.8):
            numbers = read_numbers(table, spec.column)
            check_ages(table, spec.column, numbers)
            findings += suspect_codes(table, spec.column, numbers)
            confounds.append(Confound.from_numbers(spec.column, numbers, spec.edges))
        else:
            categories = read_categories(table, spec.column)
            confounds.append(Confound.from_categories(spec.column, categories.values))
            findings += categories.findings
        if is_sex(spec.column):
            check_one_sex_each(table, spec.column, speakers)
    return confounds, findings + table_slips(cohort)


def table_slips(cohort: Cohort) -> list[Finding]:
    """In a column that no figure rests on, a slip is told but stops nothing."""
    table, speakers = cohort.table.take(cohort.kept), cohort.speakers[cohort.kept].tolist()
    return [Finding("table_slip", slip) for slip in slips_in(table, speakers)]


def confound_values(confound: Confound) -> list[object]:
    """A value a row that does not depend on letter case."""
    if confound.numbers is not None:
        return list(confound.numbers.tolist())
    groups = [folded(group) for group in confound.groups]
    return [groups[code] for code in confound.codes]


def _parse(spec: str) -> ConfoundSpec:
    column, _, listed = spec.partition("=")
    if folded(listed) in ("", _CATEGORIES):
        return ConfoundSpec(column.strip(), coded=bool(listed.strip()))
    try:
        edges = tuple(float(edge) for edge in listed.replace(";", ",").split(","))
    except ValueError:
        edges = (np.nan,)
    if not np.isfinite(edges).all() or any(low >= high for low, high in pairwise(edges)):
        raise VoxlensError(
            f"The bands in {spec!r} cannot be read. Give rising numbers with commas between "
            f"them, such as {column.strip()}=40,55."
        )
    return ConfoundSpec(column.strip(), edges)
