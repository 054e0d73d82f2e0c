"""The command that suggests tiers for a recording."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from engine.cli.console import remark, showing_progress
from engine.cli.recordings import Channel


def segment(
    audio: Annotated[Path, Argument(metavar="AUDIO", help="A recording.", readable=False)],
    out: Annotated[
        Path,
        Option(metavar="FILE", help="Ends in .TextGrid, .eaf, .txt, .csv or .rttm (turns only)."),
    ],
    speakers: Annotated[
        int | None, Option(metavar="N", help="How many people speak. Default: estimated.")
    ] = None,
    transcript: Annotated[
        bool, Option("--transcript", help="Also write the words, from Whisper on this machine.")
    ] = False,
    language: Annotated[
        str | None, Option(metavar="CODE", help="Of the transcript, such as de. Default: detected.")
    ] = None,
    transcriber: Annotated[
        str | None, Option(metavar="NAME", help="Another size. See `voxlens models list`.")
    ] = None,
    channel: Channel = None,
) -> None:
    """Find the speech in a recording, who speaks when, and if asked what they say."""
    from engine.workflows.annotation.automatic_tiers import segment

    with showing_progress() as progress:
        segment(
            audio,
            speakers=speakers,
            transcript=transcript,
            language=language,
            transcriber=transcriber,
            channel=channel,
            out=out,
            progress=progress,
            note=remark,
        )
    remark(f"Wrote {out}")
