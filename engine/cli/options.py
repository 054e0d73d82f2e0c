"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Inputs = Annotated[
    list[Path], Argument(metavar="INPUT...", help="Audio files, folders or tables.", readable=False)
]
Table = Annotated[Path, Argument(metavar="TABLE", help="A CSV or Excel table.", readable=False)]
Target = Annotated[str, Option(metavar="COL", help="The column to predict.")]
Positive = Annotated[
    str | None, Option(metavar="VALUE", help="The positive class, where that is not evident.")
]
Confounds = Annotated[
    list[str] | None,
    Option(metavar="SPEC", help="A column, or one with band edges: sex, age=40,55. Repeatable."),
]
Folds = Annotated[
    str, Option(metavar="N|loso|COL", help="How many folds, one speaker each, or their column.")
]
Where = Annotated[
    list[str] | None,
    Option(metavar="COL=VALUE", help="Use only these rows: task=reading. Repeatable."),
]
Remedies = Annotated[
    list[str] | None,
    Option(
        metavar="NAME", help="Also try reweight, match, remove or all, and compare. Repeatable."
    ),
]
FileColumn = Annotated[str, Option(metavar="COL", help="The column that names the audio files.")]
SpeakerColumn = Annotated[str, Option(metavar="COL", help="The column that says who is speaking.")]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Embed on this Dask cluster, whose workers see the same files."),
]
Windows = Annotated[bool, Option("--windows", help="A row a window, with its start and end.")]
Seed = Annotated[int, Option(min=0, metavar="N", help="Fixes the folds and every random draw.")]
ReportFolder = Annotated[Path, Option(metavar="DIR", help="The folder for the report.")]
Pdf = Annotated[bool, Option("--pdf", help="Also write report.pdf.")]
Figures = Annotated[bool, Option("--figures", help="Also write each figure as SVG, PDF and PNG.")]
