import voxlens
from engine.study.store.study import create_study, open_study
from tests.desktop_app.studies import write_noise


def people(folder):
    with open_study(folder, write=False) as study:
        return [each.name for each in study.people.all()]


def test_neither_the_sheet_nor_another_station_brings_someone_back(tmp_path):
    write_noise(tmp_path / "a.wav")
    write_noise(tmp_path / "b.wav")
    sheet, ours, station = tmp_path / "sheet.csv", tmp_path / "ours", tmp_path / "station"
    sheet.write_text("file,speaker\na.wav,Annika\nb.wav,Benedikt\n")
    for study in (ours, station):
        voxlens.import_study(study, sheet)
    voxlens.withdraw(ours, "ANNIKA")
    ((name, reason),) = voxlens.import_study(ours, sheet).left_out
    assert (name, "has withdrawn" in reason) == ("a.wav", True)
    assert "Annika has withdrawn" in voxlens.merge_study(ours, station).notes[0]
    assert people(ours) == ["Benedikt"]
    assert b"annika" not in (ours / "study.sqlite").read_bytes().lower()

    create_study(tmp_path / "copy").close()
    voxlens.merge_study(tmp_path / "copy", ours)
    assert voxlens.import_study(tmp_path / "copy", sheet).added == 0

    with open_study(ours) as study:
        study.people.add("Annika")
    assert voxlens.import_study(ours, sheet).added == 1
