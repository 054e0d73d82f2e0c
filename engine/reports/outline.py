"""The sections of a report, in order."""

from engine.reports.document import Banner, Document, Section
from engine.reports.results import Results


def compose(results: Results) -> Document:
    verdict = results.assessment.verdict
    banner = Banner(verdict.outcome, verdict.sentence, [], False)
    return Document(
        results.target.name, results.cohort, results.notices, [Section("Verdict", [banner])]
    )
