"""The `channel` column, which keeps two people on two channels apart in a table or a study."""

from typing import TYPE_CHECKING

from engine.limits import MOST_CHANNELS
from engine.text import column_key, folded

if TYPE_CHECKING:
    from engine.study.store.recordings import StudyRecording
    from engine.study.store.study import Study

CHANNEL = "channel"
_NAMES = {"left": 1, "l": 1, "right": 2, "r": 2} | {str(n): n for n in range(1, MOST_CHANNELS + 1)}


def channel_named(text: str) -> int | None:
    return _NAMES.get(folded(text))


def channel_of(recording: "StudyRecording") -> int | None:
    texts = (text for name, text in recording.fields.items() if column_key(name) == CHANNEL)
    return channel_named(next(texts, ""))


def set_channel(study: "Study", recording: int, channel: int | None) -> None:
    from engine.study.store.people import Scope

    with study.database.writing():
        column = study.people.add_column(CHANNEL, Scope.RECORDING)
        owner = study.recordings.get(recording).owner(column.scope)
        study.people.set_field(column, owner, str(channel or ""))
