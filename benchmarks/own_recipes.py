"""UAR on `emotion` for Voxlens's own recipes, with the true labels and with shuffled ones.

python -m benchmarks.own_recipes DATA RECIPE [CORPUS...], where DATA holds emodb/ and crema-d/.
Point VOXLENS_CACHE at an empty folder to time it from audio.
"""

import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

import voxlens
from benchmarks.corpora import clips_of

FOLDS: dict[str, int | str] = {"emodb": "loso", "crema-d": 5}


def main(
    data: Path, recipe: str, corpora: Annotated[list[str] | None, typer.Argument()] = None
) -> None:
    for corpus in corpora or FOLDS:
        clips = clips_of(data / corpus)
        shuffled = clips["emotion"].sample(frac=1, random_state=0).to_numpy()
        for name, labels in {"true": clips["emotion"], "shuffled": shuffled}.items():
            with tempfile.TemporaryDirectory() as folder:
                clips.assign(emotion=labels).to_csv(Path(folder, "cohort.csv"), index=False)
                began = time.perf_counter()
                results = voxlens.evaluate(
                    Path(folder, "cohort.csv"),
                    target="emotion",
                    recipe=recipe,
                    folds=FOLDS[corpus],
                    out=Path(folder, "report"),
                )
            uar, counts = results.assessment.metrics["uar"], results.counts
            print(
                f"{corpus}, {recipe}, {name} labels: UAR {uar.value:.3f} ({uar.low:.3f} to "
                f"{uar.high:.3f}), {counts.recordings} clips, {counts.excluded} left out, "
                f"{time.perf_counter() - began:.0f} s",
                flush=True,
            )


if __name__ == "__main__":
    typer.run(main)
