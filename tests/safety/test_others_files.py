"""Opening someone's file runs nothing, reaches no network, and touches nothing else of ours."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

import voxlens
from engine import limits
from engine.classifiers.model import load_model, save_model
from engine.errors import VoxlensError
from engine.study.store.study import create_study, open_study
from engine.workflows.study.relinking import missing_audio
from tests.desktop_app.studies import make_study, write_noise


@pytest.fixture
def theirs(tmp_path):
    return make_study(tmp_path / "theirs", {"P1": ("f", "30")})


@pytest.fixture
def private(tmp_path):
    return write_noise(tmp_path / "private" / "diary.wav")


def edit(study, script):
    with closing(sqlite3.connect(study / "study.sqlite")) as connection:
        connection.executescript(script)


@pytest.mark.parametrize("write", [True, False])
@pytest.mark.parametrize(
    "script",
    [
        "CREATE TRIGGER keep BEFORE DELETE ON participants BEGIN SELECT RAISE(IGNORE); END",
        "DROP TABLE settings; CREATE VIEW settings AS WITH RECURSIVE n(key, value) AS "
        "(SELECT 1, 1 UNION ALL SELECT key + 1, 1 FROM n) SELECT * FROM n",
        "ALTER TABLE recordings ADD COLUMN bulk AS (zeroblob(900000000))",
        "DROP TABLE discards",
    ],
    ids=["trigger", "endless view", "computed column", "no table"],
)
def test_a_database_with_parts_of_its_own_is_refused(theirs, script, write):
    edit(theirs, script)
    with pytest.raises(VoxlensError, match="Another program has"):
        open_study(theirs, write=write)
    assert not (theirs / "study.lock").exists()


def test_a_database_that_was_tidied_with_other_tools_opens(theirs):
    edit(theirs, "ANALYZE; VACUUM")
    assert voxlens.withdraw(theirs, "P1").recordings == 2


@pytest.mark.parametrize("column", ["checksum", "location"])
def test_a_stored_path_deletes_nothing_outside(theirs, private, tmp_path, column):
    edit(theirs, f"UPDATE recordings SET {column} = '{private}'")
    create_study(tmp_path / "ours").close()
    with pytest.raises(VoxlensError, match="damaged"):
        voxlens.merge_study(tmp_path / "ours", theirs)
    with pytest.raises(VoxlensError, match="damaged"):
        voxlens.withdraw(theirs, "P1")
    assert private.exists()


@pytest.mark.parametrize("place", ["incoming", "takes", "cache/embeddings.sqlite"])
def test_a_link_deletes_nothing_outside(theirs, private, place):
    shutil.rmtree(theirs / "incoming")
    (theirs / place).parent.mkdir(exist_ok=True)
    (theirs / place).symlink_to(private.parent)
    with pytest.raises(VoxlensError, match="This is a link"):
        open_study(theirs)
    assert private.exists()


def test_an_export_copies_no_file_that_a_study_merely_names(theirs, private, tmp_path):
    edit(theirs, f"UPDATE recordings SET linked = 1, location = '{private}' WHERE id = 1")
    for copy in theirs.glob("audio/*/*"):
        copy.unlink()
        copy.symlink_to(private)
    (note,) = voxlens.export_study(theirs, tmp_path / "out", audio=True)
    assert note.startswith("P1_a.wav, P1_b.wav: The file is not the audio that was imported")
    assert not list((tmp_path / "out").rglob("*.wav"))
    voxlens.withdraw(theirs, "P1")
    assert private.exists()


def test_audio_on_a_share_is_looked_at_only_once_the_user_has_linked_from_it(
    theirs, tmp_path, monkeypatch
):
    """Here a path that begins with two slashes is a local one, which stands in for a share."""
    monkeypatch.setattr("engine.study.store.shares.shares_folder", lambda: tmp_path / "shares")
    edit(theirs, "UPDATE recordings SET linked = 1, location = '/' || original")
    with open_study(theirs) as study:
        assert len(missing_audio(study)) == 2
    voxlens.import_study(
        tmp_path / "ours",
        voxlens.preview_study_import(tmp_path / "ours", f"/{tmp_path}/audio/P1_a.wav", link=True),
    )
    with open_study(theirs) as study:
        assert missing_audio(study) == []


def test_elan_entities_and_links_fetch_nothing(server, tmp_path):
    file = tmp_path / "a.eaf"
    body = (
        f'<ANNOTATION_DOCUMENT><MEDIA_DESCRIPTOR MEDIA_URL="{server}"/>{{}}</ANNOTATION_DOCUMENT>'
    )
    file.write_text(
        f'<!DOCTYPE a SYSTEM "{server}" [<!ENTITY e SYSTEM "{server}">]>' + body.format("&e;")
    )
    with pytest.raises(VoxlensError, match="no DOCTYPE"):
        voxlens.read_annotations(file)
    file.write_text(body.format(f'<EXTERNAL_REF TYPE="ecv" VALUE="{server}"/>'))
    assert voxlens.read_annotations(file).tiers == ()


OPEN_EACH = """
import json, pathlib, resource, sys
import voxlens
from engine.audio.take_log import read_log
from engine.protocols.loading import load_protocol
from engine.study.store.study import open_study

used = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 1500 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
readers = {
    ".voxmodel": voxlens.load_model, ".toml": voxlens.list_recipes, ".protocol": load_protocol,
    ".study": open_study, ".json": lambda log: read_log(log.with_name("log.wav")),
}
for path in map(pathlib.Path, sys.argv[1:]):
    try:
        readers.get(path.suffix, voxlens.read_annotations)(path)
        print(json.dumps("opened"))
    except voxlens.VoxlensError as error:
        print(json.dumps(str(error)))
"""
GRID = '"ooTextFile" "TextGrid" 0 1 <exists> '


def safetensors_file(header):
    return len(text := json.dumps(header)).to_bytes(8, "little") + text.encode()


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_files_past_the_limits_are_refused_under_a_cap_and_with_no_network(
    server, theirs, tmp_path, monkeypatch
):
    huge = {"dtype": "F32", "shape": [2**38], "data_offsets": [0, 2**40]}
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    files = {
        "tiers.TextGrid": (GRID + "999999999999", "over 1,000 tiers"),
        "segments.TextGrid": (GRID + '1 "TextTier" "a" 0 1 99999999999', "over 500,000 segments"),
        "label.txt": ("0\t1\t" + "x" * 100_001, "over 100,000 characters"),
        "late.rttm": ("SPEAKER a 1 1e30 1 <NA> <NA> A", "over 1,000 hours"),
        "lines.cha": ("\n" * 2_000_001, "over 2,000,000 lines"),
        "deep.eaf": ("<ANNOTATION_DOCUMENT>" + "<a>" * 100_000, "not ELAN's XML"),
        "laughs.eaf": (f"<!DOCTYPE a [{laughs}]><a>&e12;</a>", "no DOCTYPE"),
        "header.voxmodel": (b"\xff" * 64, "damaged"),
        "array.voxmodel": (safetensors_file({"heard": huge}), "damaged"),
        "deep.voxmodel": (safetensors_file({"__metadata__": {"voxlens": "[" * 10**5}}), "damaged"),
        "card.voxmodel": (safetensors_file({"__metadata__": {"a": "x" * 2**21}}), "over 2 MB"),
        "large.voxmodel": (b"", "over 2 GB"),
        "deep.toml": ("a = " + "[" * 100_000, "deep.toml"),
        "deep.protocol": ("a = " + "[" * 100_000, "deep.protocol"),
        "log.take.json": ("[" * 100_000, "Cannot read the take's log"),
        "hub.toml": ('encoders = ["hub:someone/model"]', "opened"),
        "share.toml": ('encoders = ["folder://127.0.0.1/share"]', "on another machine"),
        "hub.voxmodel": (b"", "voxlens models get hub:someone/model"),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with (tmp_path / "large.voxmodel").open("wb") as file:
        file.truncate(limits.LARGEST_MODEL + 1)
    starter = load_model()
    recipe = starter.card.recipe.model_copy(update={"encoders": ("hub:someone/model",)})
    card = starter.card.model_copy(update={"recipe": recipe})
    save_model(replace(starter, card=card), tmp_path / "hub.voxmodel")
    for name, script in {
        "deep.study": f"UPDATE participants SET fields = '{'[' * 100_000}'",
        "tiers.study": "WITH RECURSIVE n(i) AS (SELECT 0 UNION SELECT i + 1 FROM n LIMIT 5001) "
        "INSERT INTO tiers (name, key, kind) SELECT i, i, 'point' FROM n",
    }.items():
        edit(shutil.copytree(theirs, tmp_path / name), script)
        files[name] = (None, "damaged")

    monkeypatch.setenv("HF_ENDPOINT", server)
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    command = [sys.executable, "-c", OPEN_EACH, *(str(tmp_path / name) for name in files)]
    said = map(json.loads, subprocess.check_output(command, text=True).splitlines())
    for (name, (_, words)), message in zip(files.items(), said, strict=True):
        assert words in message, name
