import pytest

from benchmarks.corpora import clips_of
from engine.workflows.evaluating.evaluate import evaluate


@pytest.fixture(scope="session")
def crema(speech_data):
    return clips_of(speech_data / "crema-d")


@pytest.fixture(scope="session")
def few_each(crema):
    """The first `clips` of an emotion by each of the first `speakers` actors."""

    def choose(emotion, speakers, clips):
        actors = sorted(set(crema["speaker"]))[:speakers]
        chosen = crema[crema["speaker"].isin(actors) & (crema["emotion"] == emotion)]
        return chosen.groupby("speaker").head(clips).reset_index(drop=True)

    return choose


@pytest.fixture
def evaluated(tmp_path):
    def run(clips, target="stress", confounds=("sex",), **options):
        clips.to_csv(tmp_path / "cohort.csv", index=False)
        return evaluate(tmp_path / "cohort.csv", target=target, confounds=confounds, **options)

    return run


@pytest.fixture(scope="session")
def messages():
    return lambda results: {finding.kind: finding.message for finding in results.findings}
