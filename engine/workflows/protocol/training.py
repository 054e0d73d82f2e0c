"""From a study recorded with a protocol to a tested model of the lab's own."""

from dataclasses import dataclass, replace
from pathlib import Path

from engine.classifiers.model import Model, model_bytes
from engine.classifiers.trial import Trial
from engine.errors import VoxlensError
from engine.files import PathLike, check_outputs
from engine.phrases import counted
from engine.progress import Progress, ignore_progress
from engine.reports.results import Results
from engine.reports.writing import result_paths, write_results
from engine.study.store.protocol_tiers import CONDITION
from engine.study.store.study import Study, open_study
from engine.study.twin_tasks import LOAD, find_twins
from engine.workflows.models.library import unused_name
from engine.workflows.models.trials import NOT_ABOVE_CHANCE
from engine.workflows.models.twin_evaluation import evaluate_twins
from engine.workflows.study_outputs import keep_results
from engine.workflows.train import RESEARCH_ONLY, train

MODEL_FILE = "model.voxmodel"


@dataclass(frozen=True)
class ProtocolTraining:
    model: Model
    """Its card's `trial` holds the figures on unseen speakers."""
    results: Results


def train_on_protocol(
    study: PathLike | Study,
    *,
    name: str | None = None,
    recipe: PathLike = "protocol",
    seed: int = 0,
    out: PathLike | None = None,
    pdf: bool = False,
    progress: Progress = ignore_progress,
) -> ProtocolTraining:
    """Train on each load task against its easy twin, and test that on unseen speakers.

    The study keeps the model and the report. The folder `out` gets both too, the model as
    `model.voxmodel`. The model is named after the study unless `name` is given.
    """
    if not isinstance(study, Study):
        with open_study(study) as opened:
            return train_on_protocol(
                opened, name=name, recipe=recipe, seed=seed, out=out, pdf=pdf, progress=progress
            )
    if not study.writable:
        raise VoxlensError(
            f"{study.folder}: The study is open read-only, and it must record who a model learnt "
            "from, in case they withdraw. Open it for writing."
        )
    if out is not None:
        check_outputs([*result_paths(out), Path(out, MODEL_FILE)], [Path(recipe)])
    twins, results, trial = evaluate_twins(find_twins(study), recipe, seed, progress)
    taken = [each.name for each in study.outputs.all() if each.kind == "model"]
    model = train(
        twins.table(),
        target=CONDITION,
        positive=LOAD,
        recipe=recipe,
        name=unused_name((name or "").strip() or study.name, taken),
        notice=_notice(trial, results),
        trial=trial,
        seed=seed,
        progress=progress,
    )
    results = replace(results, notices=(*results.notices, model.card.notice))
    progress("Keeping the model and its report", 0, 0)
    summary = f"Load against easy, from {counted(model.card.speakers, 'participant')}"
    content = model_bytes(model)
    with study.database.writing():
        keep_results(study, results)
        study.outputs.add("model", model.name, summary, content, twins.participants)
    if out is not None:
        write_results(results, out, pdf=pdf, beside={MODEL_FILE: content})
    return ProtocolTraining(model, results)


def _notice(trial: Trial, results: Results) -> str:
    sentences = [
        f"It learnt to tell hard tasks from easy ones in {counted(trial.speakers, 'participant')}, "
        "so it scores task load, which need not be stress."
    ]
    if NOT_ABOVE_CHANCE in trial.cautions:
        sentences.append(NOT_ABOVE_CHANCE)
    if any(finding.kind == "order_confounded" for finding in results.findings):
        sentences.append("The tasks were not counterbalanced, so it may hear time, not load.")
    return " ".join([*sentences, RESEARCH_ONLY])
