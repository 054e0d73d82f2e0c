"""Tables of docs/methods/statistics.md: python -m benchmarks.verdict_simulation [PART]..."""

import argparse
import time
from functools import partial

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.verdict_simulation import verdicts
from benchmarks.verdict_simulation.coverage import coverage, shift_alarms
from benchmarks.verdict_simulation.paired import paired_coverage
from benchmarks.verdict_simulation.planning import planned_power
from benchmarks.verdict_simulation.rival import beside_mlconfound

PARTS = {
    "given": partial(verdicts.pass_rates, verdicts.GIVEN),
    "cross-validated": partial(verdicts.pass_rates, verdicts.CROSS_VALIDATED),
    "power": partial(verdicts.pass_rates, verdicts.EFFECTS),
    "bands": partial(verdicts.pass_rates, verdicts.BANDS),
    "coverage": coverage,
    "paired": paired_coverage,
    "shift": shift_alarms,
    "planner": planned_power,
    "mlconfound": beside_mlconfound,
}


def as_markdown(table: pd.DataFrame) -> str:
    """Every figure that is not a count is a share, and is shown as a percentage."""
    shares = table.select_dtypes(float).map(lambda share: f"{100 * share:.1f}", na_action="ignore")
    shown = table.assign(**shares.astype(object).fillna("")).astype(str)
    rows = [list(shown.columns), ["---"] * len(shown.columns), *shown.to_numpy()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--share", type=float, default=1.0, help="of the usual number of cohorts")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part is named {', '.join(unknown)}")
    with threadpool_limits(1):
        for part in options.parts or PARTS:
            started = time.process_time()
            table = as_markdown(PARTS[part](options.share, options.seed))
            print(f"## {part} ({time.process_time() - started:.0f} s)\n\n{table}\n", flush=True)


if __name__ == "__main__":
    main()
