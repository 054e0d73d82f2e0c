"""The ADReSS challenge: Pitt's picture descriptions, matched for age and sex."""

from collections import defaultdict
from collections.abc import Collection

from engine.study.corpora.chat_header import described_in
from engine.study.corpora.contents import Contents, CorpusRecording, cells, sex_of
from engine.study.corpora.folders import Folder
from engine.study.tables import read_table
from engine.suffixes import AUDIO_SUFFIXES

_AUDIO = "(?P<split>train|test)/full_wave_enhanced_audio(?:/(?P<group>cc|cd))?"
_STEM = r"(?P<speaker>s\d+)"
_DEMENTIA = {"cc": "0", "cd": "1"}


def read_adress(folder: Folder, tasks: Collection[str], contents: Contents) -> None:
    """The normalised chunks are cut from the full recordings, so they are passed over."""
    folder.name_misfits(_AUDIO, _STEM, AUDIO_SUFFIXES, "S001")
    audio = folder.one_each(f"{_AUDIO}/{_STEM}", AUDIO_SUFFIXES, lambda match: match["speaker"])
    chats = folder.one_each(f"transcription(?:/c[cd])?/{_STEM}", {".cha"}, lambda m: m["speaker"])
    listed = _listed(folder, contents)
    for file, match in folder.find(f"{_AUDIO}/{_STEM}", AUDIO_SUFFIXES):
        speaker = match["speaker"]
        if audio[speaker] != file:
            continue
        values = {"dementia": _DEMENTIA.get(match["group"], ""), "split": match["split"]}
        own = listed.get(speaker, {})
        if {values["dementia"], own.get("dementia")} >= set(_DEMENTIA.values()):
            reason = "Its folder and the meta data give different groups. Correct one of them."
            contents.left_out.append((folder.shown(file), reason))
            continue
        if speaker in chats:
            with contents.noting_faults():
                header = described_in(chats[speaker])
                values |= {"age": header["age"], "sex": header["sex"]}
        contents.recordings.append(
            CorpusRecording(file, speaker.upper(), values | own, said=[], chat=chats.get(speaker))
        )
    contents.note_all("In no meta data file", [s.upper() for s in audio if s not in listed])
    contents.note_all("Listed but without audio", [s.upper() for s in listed if s not in audio])
    contents.note_all(
        "Without a label", [r.speaker for r in contents.recordings if not r.values["dementia"]]
    )


def _listed(folder: Folder, contents: Contents) -> dict[str, dict[str, str]]:
    """What is known of each speaker. The test set's labels come in a file of their own."""
    known: dict[str, dict[str, str]] = defaultdict(dict)
    for file, match in folder.find("(?:(c[cd])_)?meta_data(?:_test)?", {".txt"}):
        with contents.noting_faults():
            table = read_table(file, ["ID", "age", "gender", "mmse"])
            columns = {
                "age": cells(table, "age"),
                "sex": list(map(sex_of, cells(table, "gender"))),
                "mmse": cells(table, "mmse"),
                "dementia": [_DEMENTIA.get(match[1], text) for text in cells(table, "label")],
            }
            for index, speaker in enumerate(table.texts("ID")):
                known[speaker.lower()] |= {
                    name: texts[index] for name, texts in columns.items() if texts[index]
                }
    return known
