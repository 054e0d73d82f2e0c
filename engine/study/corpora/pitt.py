"""DementiaBank's Pitt corpus: yearly visits of people with and without dementia."""

import re
from collections import defaultdict
from collections.abc import Collection

from engine.errors import VoxlensError
from engine.study.corpora.chat_header import described_in
from engine.study.corpora.contents import Contents, CorpusRecording, cells
from engine.study.corpora.folders import Folder
from engine.study.tables import read_table
from engine.suffixes import AUDIO_SUFFIXES, TABLE_SUFFIXES

_STEM = r"(\d+)-(\d+)"


def read_pitt(folder: Folder, tasks: Collection[str], contents: Contents) -> None:
    """Audio and transcript are paired by group, task and stem, in whichever trees they lie."""
    place = f"(control|dementia)/({'|'.join(tasks)})"
    folder.name_misfits(place, _STEM, {*AUDIO_SUFFIXES, ".cha"}, "001-0")
    audio = folder.one_each(f"{place}/{_STEM}", AUDIO_SUFFIXES, re.Match.groups)
    chats = folder.one_each(f"{place}/{_STEM}", {".cha"}, re.Match.groups)
    reason = "Its audio was not found. Give a folder that holds both the transcripts and the audio."
    contents.left_out += [(folder.shown(chats[key]), reason) for key in chats if key not in audio]
    education: dict[int, str] = {}
    with contents.noting_faults():
        education = _education(folder)
    groups, unlike = defaultdict(set), []
    for key, file in sorted(audio.items()):
        group, task, speaker, visit = key
        values = {"dementia": str(int(group == "dementia"))}
        if key in chats:
            with contents.noting_faults():
                values |= described_in(chats[key])
        values["education"] = education.get(int(speaker), "")
        recording = CorpusRecording(file, speaker, values, task, visit, [], chats.get(key))
        contents.recordings.append(recording)
        groups[speaker].add(group)
        diagnosis = values.get("diagnosis", "").lower()
        if diagnosis and (diagnosis == "control") != (group == "control"):
            unlike.append(recording.name)
    contents.note_all("The label is the folder's, but the transcript's diagnosis differs", unlike)
    contents.note_all(
        "A control at one visit and not at another, and kept as one person",
        [speaker for speaker, own in groups.items() if len(own) > 1],
    )
    contents.note_all(
        "Without education in the spreadsheet",
        [speaker for speaker in groups if education and not education.get(int(speaker))],
    )


def _education(folder: Folder) -> dict[int, str]:
    """Years, by the speaker's number: the spreadsheet has 1 where the files have 001."""
    sheets = folder.find(r"pitt[-_ ]?data[^/]*", TABLE_SUFFIXES)
    if not sheets:
        raise VoxlensError(
            "There is no education without the corpus's spreadsheet. Put Pitt-data.xlsx in the "
            "folder, and import again."
        )
    table = read_table(sheets[0][0], ["id", "educ", "education"], first_of_equals=True)
    column = table.spelling("education" if table.has("education") else "educ")
    numbers = [text.removesuffix(".0") for text in table.texts("id")]
    return {
        int(number): years
        for number, years in zip(numbers, cells(table, column), strict=True)
        if number.isdecimal() and years
    }
