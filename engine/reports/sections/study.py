"""What was analysed and how: the cohort, the methods, and what reproduces the numbers."""

from collections.abc import Iterator

from engine.evaluation.target import Target, TargetKind
from engine.phrases import counted, in_words
from engine.reports.document import Block, Facts, Paragraph, Table
from engine.reports.results import Results
from engine.reports.sections import comparison
from engine.study.cohort import BLANK_TARGET

_MOST_REASONS = 8
_BENCHMARK_SOURCE = (
    "Polle, R., Fara, S., Gorla, S. and Cummins, N. Revealing Confounding Biases: A Novel "
    "Benchmarking Approach for Aggregate-Level Performance Metrics in Health Assessments."
)


def overview(results: Results) -> str:
    """The cohort and the target, in two sentences."""
    excluded = results.counts.excluded
    left_out = f"{counted(excluded, 'row') if excluded else 'no rows'} left out"
    if unlabelled := (results.exclusions["reason"] == BLANK_TARGET).sum():
        left_out += f" ({'all' if unlabelled == excluded else f'{unlabelled:,}'} with no label)"
    return f"{size_in_words(results)}; {left_out}. {_labels(results.target)}"


def exclusions(results: Results) -> Iterator[Block]:
    if results.exclusions.empty:
        return
    by_reason = results.exclusions.groupby("reason", sort=False, dropna=False)["row"].agg(list)
    reasons = sorted(by_reason.items(), key=lambda item: -len(item[1]))
    if len(reasons) > _MOST_REASONS:
        others = [row for _, rows in reasons[_MOST_REASONS - 1 :] for row in rows]
        reasons[_MOST_REASONS - 1 :] = [("Other reasons", others)]
    yield Table(
        "Rows left out of the analysis.",
        ["Reason", "Rows of the table", "Count"],
        [
            [" ".join(str(reason).split()), in_words([str(row) for row in rows]), f"{len(rows):,}"]
            for reason, rows in reasons
        ],
        text_columns=2,
        note="Rows are numbered as in a spreadsheet. Each is listed in tables/exclusions.csv.",
    )


def methods(results: Results) -> Iterator[Block]:
    assessment = results.assessment
    software = f"Voxlens {results.provenance.versions.get('voxlens', '')}".strip()
    sentences = [
        f"We analysed “{results.target.name}” in {size_in_words(results)} with {software}.",
        _labels(results.target),
        results.scoring,
    ]
    if excluded := results.counts.excluded:
        sentences.insert(1, f"We excluded {counted(excluded, 'further row')}.")
    if assessment.metrics:
        sentences.append(f"Metrics pool the predictions, one for each {assessment.unit}.")
    if results.target.kind is TargetKind.CLASSES:
        sentences.append("AUC and F1 set each class against the rest, and average over classes.")
    sentences += [
        _benchmark_method(results),
        "The 95% intervals came from a leave-one-speaker-out jackknife, with the variance doubled "
        "for cross-validated predictions.",
        assessment.verdict.method,
        results.controls.method if results.controls else "",
        comparison.method(results.comparison) if results.comparison else "",
    ]
    yield Paragraph(" ".join(filter(None, sentences)))
    if not assessment.combinations.empty:
        yield Paragraph(f"Reference: {_BENCHMARK_SOURCE}")


def provenance(results: Results) -> Iterator[Block]:
    source = results.provenance
    versions = ", ".join(f"{name} {version}" for name, version in source.versions.items())
    yield Facts(
        [
            ("Table", results.cohort),
            ("Data SHA-256", source.data_sha256),
            *(
                (name.replace("_", " ").capitalize(), value)
                for name, value in source.settings.items()
                if value
            ),
            ("Seed", str(source.seed)),
            ("Versions", versions),
        ]
    )


def _labels(target: Target) -> str:
    classes = [f"“{name}”" for name in target.classes]
    if target.kind is TargetKind.BINARY:
        return f"The positive class is {classes[1]} and the negative class is {classes[0]}."
    if target.kind is TargetKind.CLASSES:
        return f"The {len(classes)} classes are {in_words(classes)}."
    return "The target is a number."


def size_in_words(results: Results) -> str:
    speakers = counted(results.counts.speakers, "speaker")
    if (tested := results.assessment.folds["speakers"].sum()) < results.counts.speakers:
        speakers += f" ({tested:,} of them tested)"
    if results.counts.recordings == results.counts.speakers:
        return speakers
    rows = "segment" if "start" in results.predictions else "recording"
    return f"{counted(results.counts.recordings, rows)} of {speakers}"


def _benchmark_method(results: Results) -> str:
    combinations = results.assessment.combinations
    if combinations.empty:
        return ""
    crossed = combinations.iloc[-1]
    learnt = "mean label" if results.target.kind is TargetKind.NUMBER else "class rates"
    return (
        f"A confound-only benchmark (Polle et al.) predicted each test fold from the {learnt} that "
        f"the training data had in the {counted(crossed['cells'], 'cell')} of "
        f"{crossed['confounds']}; its metrics, prefixed c-, were averaged over folds."
    )
