"""The part of a study's export that concerns protocols."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from engine.reports.spreadsheet import write_csv
from engine.study.store.study import Study
from engine.workflows.protocol.records import records_of, utc


def export_protocols(
    study: Study, folder: Path, files: dict[int, str], audio: bool
) -> Iterator[tuple[str, str]]:
    """`files` has each recording's file in the export. Yields a name and a note about it."""
    sources: dict[str, str] = {}
    consents, ratings = [], []
    for run in study.runs.all():
        whose = {"speaker": run.participant, "visit": run.visit}
        name = sources.setdefault(study.runs.source(run), f"protocol {len(sources) + 1}.toml")
        consents.append(
            whose
            | {"given_utc": utc(run.consent.given), "taken_by": run.consent.taken_by}
            | {"protocol": run.protocol, "protocol_file": name, "order": "; ".join(run.steps)}
            | {"text": run.consent.text}
        )
        ratings += [
            whose | {"step": r.step, "scale": r.scale, "value": r.value, "given_utc": utc(r.given)}
            for r in study.runs.ratings(run)
        ]
    attempts = [
        {"file": files.get(each.attempt.recording or 0, "")} | each.identity() | each.particulars()
        for each in records_of(study)
    ]
    for name, rows in [("consents", consents), ("attempts", attempts), ("ratings", ratings)]:
        if rows:
            table = pd.DataFrame(rows).rename(columns={"participant": "speaker"})
            write_csv(table, folder / f"{name}.csv")
    for source, name in sources.items():
        (folder / name).write_bytes(source.encode())
    for take in study.unfiled.all():
        owner = study.runs.find(take.run)
        if owner and not study.attempts.find(take.token):
            yield (
                take.path.name,
                f"This take of {owner.participant} is not filed, so is in no table.",
            )
            for file in study.unfiled.files(take) if audio else ():
                (folder / "unfiled takes").mkdir(exist_ok=True)
                shutil.copyfile(file, folder / "unfiled takes" / file.name)
