"""With a seeded SavedModel of the published signature, where TensorFlow is installed."""

import shutil
import sys
import tarfile
import zipfile
from importlib.util import find_spec

import numpy as np
import pytest

from engine.encoders.sources.saved_models import unpack
from engine.encoders.trillsson import TRILLSSON4
from engine.errors import MissingWeightsError, VoxlensError
from engine.workflows.weights import add_weights, describe_weights, fetch_weights
from tests.encoders.clips import whole

pytestmark = pytest.mark.usefixtures("no_weights_yet")
with_tensorflow = pytest.mark.skipif(not find_spec("tensorflow"), reason="needs the extra")
FILES = ["saved_model.pb", "variables/variables.index", "assets/table.txt"]


def files_in(folder):
    return {each.relative_to(folder).as_posix() for each in folder.rglob("*") if each.is_file()}


def save_seeded(folder, width=1024, seed=0):
    import tensorflow as tf

    model = tf.Module()
    model.projection = tf.Variable(
        np.random.default_rng(seed).normal(size=(257, width)), dtype="float32"
    )

    @tf.function(input_signature=[tf.TensorSpec([None, None], tf.float32, "audio_samples")])
    def serve(audio_samples):
        spectra = tf.math.log(tf.abs(tf.signal.stft(audio_samples, 400, 160)) + 1e-3)
        return {"embedding": tf.reduce_mean(spectra @ model.projection, axis=1)}

    tf.saved_model.save(model, str(folder), signatures=serve)
    return lambda samples: serve(samples[None])["embedding"].numpy()[0]


@pytest.mark.parametrize("form", ["folder", "gztar", "zip"])
def test_a_folder_or_archive_unpacks_to_the_model_alone(form, tmp_path):
    for name in [*FILES, "README.md"]:
        file = tmp_path / "given" / "4" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(name)
    given = tmp_path / "given"
    if form != "folder":
        given = tmp_path / shutil.make_archive(tmp_path / "archive", form, given)
    (tmp_path / "out").mkdir()
    unpack(given, tmp_path / "out")
    assert files_in(tmp_path / "out") == set(FILES)
    assert (tmp_path / "out" / FILES[1]).read_text() == FILES[1]


def test_an_archive_writes_nothing_outside_its_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "model.zip", "w") as archive:
        for name in ("saved_model.pb", "../astray", "variables/../../astray", r"assets/..\astray"):
            archive.writestr(name, "x")
    (tmp_path / "out").mkdir()
    unpack(tmp_path / "model.zip", tmp_path / "out")
    assert files_in(tmp_path) == {"model.zip", "out/saved_model.pb"}


def test_other_files_are_refused(tmp_path):
    (tmp_path / "page.html").write_text("Please sign in")
    with pytest.raises(VoxlensError, match=r"is no \.tar\.gz or \.zip archive"):
        unpack(tmp_path / "page.html", tmp_path)
    with tarfile.open(tmp_path / "other.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "page.html", "page.html")
    with pytest.raises(VoxlensError, match="holds 0 files called saved_model"):
        unpack(tmp_path / "other.tar.gz", tmp_path)


def test_without_tensorflow_it_says_all_that_is_needed(monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow", None)
    with pytest.raises(MissingWeightsError, match=r"pip install tensorflow.*kaggle.*models add"):
        fetch_weights("trillsson4")


@with_tensorflow
def test_embeddings_are_the_saved_models_own(tmp_path):
    serve = save_seeded(tmp_path / "seeded")
    assert describe_weights("trillsson4").state == "needs a file"
    add_weights("trillsson4", shutil.make_archive(tmp_path / "4", "gztar", tmp_path / "seeded"))
    samples = np.random.default_rng(0).normal(0, 0.05, 70 * 16000).astype(np.float32)
    found = TRILLSSON4.embed([whole(samples[:48_000]), whole(samples), whole(samples[:9])])
    np.testing.assert_allclose(found[0], serve(samples[:48_000]), atol=1e-4)
    np.testing.assert_allclose(found[1], sum(map(serve, np.split(samples, 2))) / 2, atol=1e-4)
    assert np.isfinite(found).all()

    identity = TRILLSSON4.identity
    save_seeded(tmp_path / "narrow", width=512)
    with pytest.raises(VoxlensError, match="no TRILLsson model"):
        add_weights("trillsson4", tmp_path / "narrow")
    assert TRILLSSON4.identity == identity
    save_seeded(tmp_path / "other", seed=1)
    add_weights("trillsson4", tmp_path / "other")
    assert TRILLSSON4.identity != identity
    assert not np.allclose(TRILLSSON4.embed([whole(samples[:48_000])]), found[0])
