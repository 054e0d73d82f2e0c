"""Tables of docs/methods/recipes.md: python -m benchmarks.paper_experiments DATA OUT [PART]..."""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks import paper_cohorts
from engine.evaluation.estimate import Estimate
from engine.reports import wording
from engine.workflows.evaluating.compare import compare

RECIPES = Path(__file__).parent / "recipes"
FUSIONS = [RECIPES / "fused.toml", RECIPES / "single.toml"]
FUSER_AGAINST = [("fused-fuser", f"fused-{way}") for way in ("concatenation", "early", "average")]


@dataclass(frozen=True)
class Experiment:
    cohort: Callable[[Path, Path], pd.DataFrame]
    recipes: list[Any]
    options: dict[str, Any]
    questions: list[tuple[str, str]] = field(default_factory=list)
    """The pairs, fixed before any score was seen."""


EXPERIMENTS = {
    "voice": Experiment(
        paper_cohorts.utterances,
        [RECIPES / "voice.toml"],
        {"target": "stress", "rank_by": "uar", "folds": 5},
        [
            (f"voice-{source}-{head}", f"voice-none-{head}")
            for head in ("mlp", "svm")
            for source in ("recording", "past", "alone")
        ],
    ),
    "fusion-emodb": Experiment(
        paper_cohorts.emodb, FUSIONS, {"target": "emotion", "rank_by": "uar"}, FUSER_AGAINST
    ),
    "fusion-crema": Experiment(
        paper_cohorts.crema_sentence,
        FUSIONS,
        {"target": "emotion", "rank_by": "uar"},
        FUSER_AGAINST,
    ),
    "confounds": Experiment(
        paper_cohorts.people,
        ["default", "confounds-egemaps"],
        {"target": "sad"},
        [("confounds-egemaps", "default")],
    ),
    "resemblyzer": Experiment(
        paper_cohorts.utterances, ["stress-resemblyzer-*"], {"target": "stress", "rank_by": "uar"}
    ),
}


def report(name: str, data: Path, out: Path) -> None:
    experiment = EXPERIMENTS[name]
    table = out / f"{experiment.cohort.__name__}.csv"
    experiment.cohort(data, out).to_csv(table, index=False)
    started = time.process_time()
    results = compare(table, experiment.recipes, confounds=["sex", "age"], **experiment.options)
    assert results.comparison
    metric, benchmark = results.comparison.metric, results.assessment.benchmark
    print(f"## {name} ({time.process_time() - started:.0f} s)\n\n{results.counts}")
    print(f"Confounds alone: {wording.inline(benchmark[f'c_{metric}'])}\n")
    for each in results.comparison.standings:
        assessment = each.results.assessment
        figure = wording.inline(assessment.metrics[metric])
        behind = wording.inline(each.difference) if each.difference else ""
        print(f"| `{each.recipe}` | {figure} | {behind} | {assessment.verdict.outcome} |")
    print(*results.comparison.failures.items(), *results.comparison.costs, sep="\n")
    pairs = results.comparison.pairs.set_index(["recipe", "less"])
    for one, other in experiment.questions:
        difference = Estimate(*pairs.loc[(one, other), ["value", "low", "high"]])
        print(f"| `{one}` less `{other}` | {wording.inline(difference)} |")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds emodb and crema-d")
    parser.add_argument("out", type=Path, help="for the joined audio and the tables")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(EXPERIMENTS)}; all by default")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(EXPERIMENTS):
        parser.error(f"no part is named {', '.join(unknown)}")
    options.out.mkdir(parents=True, exist_ok=True)
    for name in options.parts or EXPERIMENTS:
        report(name, options.data, options.out)


if __name__ == "__main__":
    main()
