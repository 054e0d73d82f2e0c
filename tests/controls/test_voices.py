import numpy as np
import pytest

from benchmarks.controls_faults import halves, planted
from benchmarks.controls_leaks import pairs_found, pieces_by_id, prints_by_clip
from engine.confounds.controls.voice_space import PRIOR
from engine.confounds.controls.voices import (
    FIRST_PIECES,
    MOST_PIECES,
    find_same_voices,
    has_common_voice,
)
from engine.encoders import voice


def drawn_voices(owners, pieces=MOST_PIECES):
    """An id for each entry of `owners`, which names its person."""
    random = np.random.default_rng(0)
    with np.load(PRIOR) as prior:
        centre, within = prior["centre"], prior["within"].astype(float)
    spread = np.linalg.cholesky(within + 1e-6 * np.eye(voice.WIDTH)).T
    people = centre + 0.7 * random.normal(size=(max(owners) + 1, voice.WIDTH)) @ spread
    return {
        f"{index:04}": np.float32(
            people[owner] + random.normal(size=(pieces, len(centre))) @ spread
        )
        for index, owner in enumerate(owners)
    }


@pytest.fixture(scope="module")
def actors(crema):
    """Twenty clips each of six actors whom the prior did not hear."""
    _, unseen = halves(crema.dropna(subset="stress"))
    six = unseen[unseen["speaker"].isin(sorted(set(unseen["speaker"]))[:6])]
    return prints_by_clip(six.sample(frac=1, random_state=0).groupby("speaker").head(20))


def test_the_prior_was_made_with_the_bundled_encoder():
    with np.load(PRIOR) as prior:
        assert prior["encoder"] == voice.identity()


@pytest.mark.parametrize("strangers", [0, 1, 30, 2000])
@pytest.mark.parametrize("ids", [1, 2, 3, 5])
def test_the_ids_of_one_voice_stand_out_from_any_number_of_strangers(ids, strangers):
    found = pairs_found(drawn_voices([0] * ids + list(range(1, strangers + 1))))
    assert found == {(f"{one:04}", f"{other:04}") for other in range(ids) for one in range(other)}


def test_a_cohort_in_which_everybody_has_two_ids():
    found = pairs_found(drawn_voices([*range(20), *range(20)]))
    assert found == {(f"{one:04}", f"{one + 20:04}") for one in range(20)}


@pytest.mark.parametrize(("ids", "strangers"), [(1, 30), (5, 30), (8, 2), (400, 100)])
def test_a_voice_is_common_only_under_most_ids(ids, strangers):
    pieces = drawn_voices([0] * ids + list(range(1, strangers + 1)), FIRST_PIECES)
    common = has_common_voice(list(pieces), lambda some, _: {i: pieces[i] for i in some})
    assert common == (ids > strangers)


def test_one_piece_an_id_gives_no_pair():
    assert not pairs_found(drawn_voices(range(50), pieces=1))


def test_only_suspects_are_heard_at_length():
    pieces, asked = drawn_voices([0, *range(30)]), {}

    def listen(ids, count):
        asked[count] = list(ids)
        return {name: pieces[name][:count] for name in ids}

    find_same_voices(list(pieces), listen)
    assert asked == {FIRST_PIECES: list(pieces), MOST_PIECES: ["0000", "0001"]}


def test_ten_clips_an_id_are_enough_for_most_actors(actors):
    second = actors.groupby("speaker").cumcount() % 2 == 1
    found = []
    for name in set(actors["speaker"]):
        alias = actors["speaker"].mask(second & (actors["speaker"] == name), f"{name}b")
        pairs = pairs_found(pieces_by_id(actors, alias, 10))
        assert pairs <= {(name, f"{name}b")}
        found += pairs
    assert len(found) >= 5


def test_two_people_on_a_line_that_nobody_else_used_stay_two(actors, tmp_path):
    women = sorted(set(actors.query("sex == 'female'")["speaker"]))[:2]
    theirs = actors[actors["speaker"].isin(women)]
    files = [planted(file, "telephone", tmp_path) for file in theirs["file"]]
    by_phone = prints_by_clip(theirs.assign(file=files))
    pieces = pieces_by_id(actors, actors["speaker"], 20)
    assert by_phone["speaker"].nunique() == 2
    assert not pairs_found(pieces | pieces_by_id(by_phone, by_phone["speaker"], 20))
