"""How long each head takes to fit once, and to score one window, on made-up features.

    python -m benchmarks.heads_speed [--rows 4000] [--width 2304] [CASE ...]

A network's time is for one learning rate and `--epochs` epochs.
"""

import argparse
import time
from typing import Any

import numpy as np

from engine.classifiers.frames import Frames
from engine.classifiers.layout import Layout
from engine.classifiers.protocol import named_head
from engine.classifiers.registry import HEADS
from engine.evaluation.target import Target, TargetKind

FRAMES = 32
FACTORS = 50


def cases(epochs: int) -> dict[str, dict[str, Any]]:
    network = {"epochs": epochs, "learning_rate": 1e-3}
    classical = ("linear", "lda", "kernel-ridge", "svm", "forest", "xgboost")
    return {
        **{name: {"name": name} for name in classical},
        "svm-search": {"name": "svm", "kernel": "linear", "c": list(np.logspace(-5, 5, 11))},
        **{name: {"name": name, **network} for name in ("mlp", "transformer", "fcn", "cnn")},
        "fuser": {"name": "cnn", "fusion": "fuser", **network},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*")
    for option, default in {"rows": 4000, "width": 2304, "classes": 6, "epochs": 5}.items():
        parser.add_argument(f"--{option}", type=int, default=default)
    given = parser.parse_args()
    random = np.random.default_rng(0)
    labels = random.integers(given.classes, size=given.rows)
    # Like an embedding's, the columns share a few factors, some of which carry the class.
    factors = random.normal(size=(given.rows, FACTORS)) + 2 * np.eye(FACTORS)[labels]
    pooled = (factors @ random.normal(size=(FACTORS, given.width))).astype(np.float32)
    pooled += 3 * random.standard_normal(pooled.shape, np.float32)
    kind = TargetKind.BINARY if given.classes == 2 else TargetKind.CLASSES
    target = Target("label", kind, tuple(map(str, range(given.classes))))
    widths = (given.width // 3, given.width // 3, given.width - given.width // 3 * 2)
    weights, speakers = np.ones(given.rows), np.arange(given.rows) % 50
    print(f"{'':14}{'fit, s':>10}{'CPU, s':>10}{'a window, ms':>14}{'MB':>8}")
    for name in given.cases or cases(given.epochs):
        head = named_head(cases(given.epochs)[name], HEADS)
        layout, features = Layout(widths, head.framewise), pooled
        if head.framewise:
            features = Frames.of([np.broadcast_to(row, (FRAMES, given.width)) for row in pooled])
        # So that imports are not timed.
        head.fit(features[:60], labels[:60] * 1.0, weights[:60], target, layout, speakers[:60], 0)
        start, processor = time.perf_counter(), time.process_time()
        parameters = head.fit(features, labels * 1.0, weights, target, layout, speakers, 0)
        fitted, used = time.perf_counter(), time.process_time() - processor
        head.predict(parameters, features[:1], target, layout)
        scoring = 1000 * (time.perf_counter() - fitted)
        megabytes = sum(array.nbytes for array in parameters.values()) / 1e6
        print(f"{name:14}{fitted - start:10.1f}{used:10.1f}{scoring:14.1f}{megabytes:8.1f}")


if __name__ == "__main__":
    main()
