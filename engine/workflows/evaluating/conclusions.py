"""Gathering an assessment, its findings and its provenance into results."""

import hashlib
import platform
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version

from engine.confounds.assessment import Assessment
from engine.findings import Finding
from engine.reports.results import Counts, Provenance, Results
from engine.study.cohort import Cohort
from engine.workflows.losses import exclusion_findings

_LIBRARIES = ("numpy", "pandas", "scipy")
AUDIO_LIBRARIES = ("av", "onnxruntime", "scikit-learn", "soundfile", "soxr", "torch")
_MOST_SERIOUS_FIRST = (
    "scores_reversed",
    "common_voice",
    "many_excluded",
    "excluded_from_one_class",
    "unsettled_conflicts",
    "unfiled_takes",
    "order_confounded",
    "duplicate_audio",
    "same_voice_two_ids",
    "channel_predicts_target",
    "cut_off_audio",
    "unchecked_turns",
    "confound_shift",
    "group_at_chance",
    "small_group",
)


def conclude(
    cohort: Cohort,
    assessment: Assessment,
    findings: Iterable[Finding],
    scoring: str,
    provenance: Provenance,
) -> Results:
    every_finding = [*findings, *assessment.findings, *exclusion_findings(cohort), *cohort.findings]
    exclusions = cohort.exclusions()
    return Results(
        cohort=cohort.table.title,
        target=cohort.target,
        assessment=assessment,
        findings=tuple(sorted(every_finding, key=_seriousness)),
        counts=Counts(len(set(cohort.speakers[cohort.kept])), len(cohort.kept), len(exclusions)),
        exclusions=exclusions,
        scoring=scoring,
        provenance=provenance,
    )


def provenance_of(
    data: Iterable[Sequence[object]],
    seed: int,
    settings: Mapping[str, object],
    libraries: Sequence[str] = (),
) -> Provenance:
    """`data` has the values used, column by column, so its checksum ignores how they were saved."""
    rows = sorted(map(repr, zip(*data, strict=True)))
    versions = {"voxlens": version("voxlens"), "python": platform.python_version()}
    return Provenance(
        versions | {name: version(name) for name in sorted([*_LIBRARIES, *libraries])},
        seed,
        hashlib.sha256("\n".join(rows).encode()).hexdigest(),
        {name: str(value) for name, value in settings.items() if value not in (None, "")},
    )


def _seriousness(finding: Finding) -> int:
    known = _MOST_SERIOUS_FIRST
    return known.index(finding.kind) if finding.kind in known else len(known)
