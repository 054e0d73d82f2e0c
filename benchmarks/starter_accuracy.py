"""The starter recipe's UAR on actors held out of training, with abstentions counted as misses.

python benchmarks/starter_accuracy.py DATA, where DATA holds crema-d/ and emodb/.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import voxlens

FOLDS, CALM_CLIPS, BASELINE_DRAWS, RESAMPLES = 5, 4, 5, 2000


def labelled_clips(corpus: Path) -> pd.DataFrame:
    clips = pd.read_csv(corpus / "cohort.csv", dtype={"speaker": str}).dropna(subset="stress")
    return clips.assign(file=[str(corpus / file) for file in clips["file"]])


def score_against_calm_clips(
    model: voxlens.Model, clips: pd.DataFrame, seed: int, table: Path
) -> pd.DataFrame:
    calm = clips[clips["stress"] == 0].groupby("speaker").sample(CALM_CLIPS, random_state=seed)
    clips.assign(baseline=clips.index.isin(calm.index)).to_csv(table, index=False)
    return clips.merge(voxlens.predict(table, model=model)[["file", "score"]], on="file")


def report(name: str, scored: pd.DataFrame) -> None:
    right = scored["score"].notna() & ((scored["score"] >= 0.5) == (scored["stress"] == 1))
    tally = right.groupby([scored["speaker"], scored["stress"]]).agg(["sum", "size"]).unstack()
    hits, clips = tally["sum"].fillna(0).to_numpy(), tally["size"].fillna(0).to_numpy()
    draws = np.random.default_rng(0).integers(len(hits), size=(RESAMPLES, len(hits)))
    low, high = np.quantile((hits[draws].sum(1) / clips[draws].sum(1)).mean(1), [0.025, 0.975])
    calm, agitated = hits.sum(0) / clips.sum(0)
    print(
        f"{name}: UAR {(calm + agitated) / 2:.3f} ({low:.3f} to {high:.3f}), recall of calm "
        f"{calm:.3f} and agitated {agitated:.3f}, abstained {scored['score'].isna().mean():.1%}, "
        f"{len(hits)} actors"
    )


def main(data: Path, scratch: Path) -> None:
    crema = labelled_clips(data / "crema-d")
    actors = np.random.default_rng(0).permutation(sorted(set(crema["speaker"])))
    training, testing = scratch / "train.csv", scratch / "test.csv"
    scored = []
    for held_out in np.array_split(actors, FOLDS):
        tested = crema["speaker"].isin(held_out)
        crema[~tested].to_csv(training, index=False)
        model = voxlens.train(
            [training, data / "emodb" / "cohort.csv"], target="stress", recipe="starter"
        )
        scored += [
            score_against_calm_clips(model, crema[tested], seed, testing)
            for seed in range(BASELINE_DRAWS)
        ]
    report("CREMA-D, unseen actors", pd.concat(scored, ignore_index=True))

    model = voxlens.train(data / "crema-d" / "cohort.csv", target="stress", recipe="starter")
    emodb = labelled_clips(data / "emodb")
    scored = [score_against_calm_clips(model, emodb, s, testing) for s in range(BASELINE_DRAWS)]
    report("EmoDB, trained on CREMA-D alone", pd.concat(scored, ignore_index=True))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Path(folder))
