"""Train resources/models/starter.voxmodel, with figures on unheard actors on its card.

python packaging/make_starter.py DATA, where DATA holds crema-d/ and emodb/.
"""

from pathlib import Path

import typer

import voxlens
from engine.classifiers.model import STARTER
from engine.workflows.models.trials import trial_of

NOTICE = "The starter model learnt from acted emotion, not real stress. For research only."


def main(data: Path) -> None:
    crema, emodb = (data / corpus / "cohort.csv" for corpus in ("crema-d", "emodb"))
    results = voxlens.evaluate(crema, target="stress", confounds=["sex", "age"], recipe="starter")
    trial = trial_of(results, "Five folds of CREMA-D's actors, without EmoDB in training")
    model = voxlens.train(
        [crema, emodb], target="stress", recipe="starter", notice=NOTICE, trial=trial, out=STARTER
    )
    print(model.card.model_dump_json(indent=2))


if __name__ == "__main__":
    typer.run(main)
