import pytest

from engine.exchange.files import read_annotations, write_annotations


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Shared by a module's tests, which hypothesis runs many times over."""
    return tmp_path_factory.mktemp("annotations")


@pytest.fixture(scope="module")
def read(folder):
    def read_content(suffix, content):
        path = folder / f"given{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_annotations(path)

    return read_content


@pytest.fixture(scope="module")
def through(folder):
    """Gives the tiers as they read back from a format, and the notes on writing them."""

    def write_and_read(suffix, *tiers):
        path = folder / f"written{suffix}"
        notes = write_annotations(tiers, path)
        return read_annotations(path).tiers, "\n".join(notes)

    return write_and_read
