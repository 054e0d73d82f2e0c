"""The processor time that the controls add to an evaluation, with an empty cache and a full one.

OMP_NUM_THREADS=1 python -m benchmarks.controls_cost TABLE..., each with stress, sex and age.
"""

import os
import tempfile
import time
from collections import Counter
from pathlib import Path

import typer

from engine.workflows.evaluating import evaluate, testbed
from engine.workflows.listening import steps


def charge(module, name: str, clock, spent: Counter) -> None:
    work = getattr(module, name)

    def timed(*arguments):
        start = clock()
        result = work(*arguments)
        spent[name] += clock() - start
        return result

    setattr(module, name, timed)


def main(tables: list[Path]) -> None:
    spent = Counter()
    # It runs beside decoding on other threads, which the process's clock would count too.
    charge(steps, "measure_traits", time.thread_time, spent)
    charge(testbed, "find_leaks", time.process_time, spent)
    for name in "room_of", "run_controls":
        charge(evaluate, name, time.process_time, spent)
    for table in tables:
        with tempfile.TemporaryDirectory() as cache:
            os.environ["VOXLENS_CACHE"] = cache
            for run in "cold", "cached":
                spent.clear()
                start = time.process_time()
                results = evaluate.evaluate(table, target="stress", confounds=["sex", "age"])
                rest = time.process_time() - start - spent.total()
                parts = ", ".join(f"{name} {seconds:.2f} s" for name, seconds in spent.items())
                print(
                    f"{table}, {run}: {rest:.1f} s without controls; {parts}: "
                    f"{spent.total() / rest:+.0%}; {results.assessment.verdict.outcome}",
                    flush=True,
                )


if __name__ == "__main__":
    typer.run(main)
