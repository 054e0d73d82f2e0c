"""Training an encoder."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from engine.cli import options
from engine.cli.console import remark, say, showing_progress
from engine.phrases import counted, listed

if TYPE_CHECKING:
    from engine.workflows.encoder_training.run import TrainedEncoder

app = typer.Typer()
Out = Annotated[
    Path, Option(metavar="FOLDER", help="A new folder. Repeat the command to resume in it.")
]
Epochs = Annotated[int, Option(metavar="N", help="Passes over the clips.")]
BatchSize = Annotated[int, Option(metavar="N", help="Clips in one step.")]
LearningRate = Annotated[float, Option(metavar="X", help="AdamW's.")]
Validation = Annotated[float, Option(metavar="SHARE", help="Of the speakers, to hold out.")]
Minutes = Annotated[float, Option(metavar="X", help="Between checkpoints within an epoch.")]


@app.command()
def pretrain(
    inputs: options.Inputs,
    out: Out,
    alpha: Annotated[
        float, Option(metavar="A", help="The weight of the supervision. 0 is plain BYOL-S.")
    ] = 1.0,
    features: Annotated[
        str, Option(metavar="NAME", help="What supervises: compare, egemaps or voice-measures.")
    ] = "compare",
    small: Annotated[bool, Option("--small", help="A narrow network, for a trial.")] = False,
    epochs: Epochs = 100,
    batch_size: BatchSize = 256,
    learning_rate: LearningRate = 3e-4,
    validation: Validation = 0.1,
    checkpoint_minutes: Minutes = 5.0,
    file_column: options.FileColumn = "file",
    speaker_column: options.SpeakerColumn = "speaker",
    seed: options.Seed = 0,
) -> None:
    """Train a Hybrid BYOL-S/CvT from scratch, on speech with no labels."""
    from engine.encoders.sources.byols import ALPHA_2
    from engine.workflows.encoder_training.methods import pretrain

    with showing_progress() as progress:
        trained = pretrain(
            inputs,
            out=out,
            alpha=alpha,
            features=features,
            small=small,
            epochs=epochs,
            batch_size=batch_size,
            learning_rate=learning_rate,
            validation=validation,
            checkpoint_minutes=checkpoint_minutes,
            file_column=file_column,
            speaker_column=speaker_column,
            seed=seed,
            progress=progress,
        )
    _show(trained, ALPHA_2)


@app.command()
def finetune(
    table: options.Table,
    target: options.Target,
    out: Out,
    encoder: Annotated[
        str, Option(metavar="NAME", help="The HuBERT, wav2vec2 or WavLM to start from.")
    ] = "hubert-base",
    epochs: Epochs = 50,
    batch_size: BatchSize = 16,
    learning_rate: LearningRate = 3e-5,
    validation: Validation = 0.1,
    checkpoint_minutes: Minutes = 5.0,
    positive: options.Positive = None,
    file_column: options.FileColumn = "file",
    speaker_column: options.SpeakerColumn = "speaker",
    seed: options.Seed = 0,
) -> None:
    """Train every layer of an encoder on an emotion corpus, which makes emoHuBERT."""
    from engine.workflows.encoder_training.methods import finetune

    with showing_progress() as progress:
        trained = finetune(
            table,
            target=target,
            out=out,
            encoder=encoder,
            epochs=epochs,
            batch_size=batch_size,
            learning_rate=learning_rate,
            validation=validation,
            checkpoint_minutes=checkpoint_minutes,
            positive=positive,
            file_column=file_column,
            speaker_column=speaker_column,
            seed=seed,
            progress=progress,
        )
    _show(trained, "emohubert")


def _show(trained: "TrainedEncoder", name: str) -> None:
    record = trained.record
    for reason in dict.fromkeys(reason for _, reason in trained.left_out):
        remark(
            f"Left out: {listed(file for file, why in trained.left_out if why == reason)}: {reason}"
        )
    say(f"Wrote {record.description}. Epoch {record.kept_epoch} was kept.")
    before, after = record.history[0], record.history[record.kept_epoch]
    if record.validation_speakers:
        say(f"On {counted(record.validation_speakers, 'held-out speaker')}:")
    elif record.options["validation"]:
        remark("Nothing was held out, as the speakers are not known. Give a table to validate.")
    for figure in (figure for figure in before if figure != "epoch"):
        say(f"  {figure.replace('_', ' '):<22}{before[figure]:.3f} before, {after[figure]:.3f} now")
    say(f"In a recipe it is {trained.name}.")
    if trained.can_be(name):
        say(f"For the papers' recipes, run: voxlens models add {name} {trained.folder}")
