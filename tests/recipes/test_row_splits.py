import numpy as np
import pandas as pd
import pytest

from engine.errors import VoxlensError
from engine.study.cohort import read_cohort
from engine.study.fold_columns import choose_folds, development_rows, usual_folds
from engine.study.recordings import Columns
from engine.study.row_choice import parse_where, rows_where
from engine.study.tables import read_table

PEOPLE = pd.DataFrame(
    {"speaker": range(60), "y": np.arange(60) % 2, "corpus": ["a"] * 40 + ["b"] * 20}
)


@pytest.fixture
def cohort_of(written):
    return lambda rows: read_cohort(read_table(written(rows, "t.csv"), []), Columns(), "y", None)


def parts_of(cohort, split, seed=0):
    tested = choose_folds(cohort, 5, split, seed) == 0
    development = development_rows(cohort, split, seed, cohort.speakers)
    return np.where(tested, "test", np.where(development, "development", "train"))


def test_shares_hold_within_each_corpus_whatever_the_order(cohort_of):
    rows = pd.concat([PEOPLE, PEOPLE], ignore_index=True)
    rows["part"] = parts_of(cohort_of(rows), "60/15/25")
    people = rows.drop_duplicates()
    assert pd.crosstab(people["corpus"], people["part"]).to_numpy().tolist() == [
        [6, 10, 24],
        [3, 5, 12],
    ]
    assert people.groupby(["corpus", "part"])["y"].mean().between(1 / 3, 2 / 3).all()
    assert parts_of(cohort_of(rows[::-1]), "60/15/25").tolist() == rows["part"].tolist()[::-1]
    assert parts_of(cohort_of(rows), "60/15/25", seed=1).tolist() != rows["part"].tolist()


def test_an_id_in_two_corpora_is_one_person(cohort_of):
    cohort = cohort_of(pd.concat([PEOPLE, PEOPLE[:20].assign(corpus="b")]))
    parts = parts_of(cohort, "60/15/25")
    assert (parts[60:] == parts[:20]).all()
    assert [finding.kind for finding in cohort.findings] == ["id_in_several_corpora"]
    with pytest.raises(VoxlensError, match="different people different ids"):
        choose_folds(cohort, "corpus", None, 0)


def test_a_voice_that_also_trains_is_no_development_speaker(cohort_of):
    cohort = cohort_of("speaker,y,part\na,0,train\nb,1,dev\nc,0,dev\nd,1,test")
    people = np.array(["a", "a", "c", "d"])
    assert development_rows(cohort, "part", 0, people).tolist() == [False, False, True, False]


@pytest.mark.parametrize("split", ["60/15/15", "0.6/0.4", "100/0", "25/25/25/25"])
def test_bad_shares_are_refused(cohort_of, split):
    with pytest.raises(VoxlensError, match="add up to 100"):
        choose_folds(cohort_of(PEOPLE), 5, split, 0)


def test_a_recipes_split_counts_where_the_table_allows_and_recipes_agree(cohort_of):
    table = cohort_of(PEOPLE.assign(Fold=1)).table
    assert usual_folds(table, [("fold", "split"), (None, None)]) == ("fold", None)
    assert usual_folds(table, [(None, "split")]) == (None, None)
    assert usual_folds(table, [("fold", None), (None, "60/15/25")]) == (None, None)


def test_where_chooses_rows_and_keeps_their_speakers_baselines(written):
    text = (
        "speaker,task,visit,baseline\n"
        "a,Read,1,0\na,,1,1\na,,2,1\na,talk,1,0\nb,count,2,0\nb,,2,1\nc,talk,1,0\nc,,1,1"
    )
    table = read_table(written(text, "t.csv"), [])

    def rows(where):
        return rows_where(table, parse_where(where), Columns()).rows

    assert rows(["task=read", "TASK = count"]) == [2, 3, 4, 6, 7]
    assert rows({"visit": 1, "speaker": ["a"]}) == [2, 3, 5]
    for where, message in [
        ("task", "not COLUMN=VALUE"),
        ("task=sing", "It holds: Read, count, talk"),
        ("room=1", "no column called 'room'"),
        (["task=count", "visit=1"], "No row has task=count; visit=1"),
    ]:
        with pytest.raises(VoxlensError, match=message):
            rows(where)
