import numpy as np
import pandas as pd
import pytest

import voxlens
from engine.reports.sections.summary import cautions


@pytest.mark.parametrize(
    ("cases", "controls", "kind", "words"),
    [
        (1, 0, "excluded", "1 of 600 labelled rows were left out (0.wav)"),
        (11, 9, "excluded", "20 of 600"),
        # Two classes: by chance, 2 × 2⁻⁷ = 0.016 and 2 × 2⁻⁸ = 0.008.
        (7, 0, "excluded", "7 of 600"),
        (8, 0, "excluded_from_one_class", "8 of them from the class case"),
        (19, 1, "excluded_from_one_class", "19 of them from the class case"),
        (30, 30, "many_excluded", "60 of 600"),
    ],
)
def test_only_many_or_lopsided_exclusions_go_to_the_top(tmp_path, cases, controls, kind, words):
    scores = np.random.default_rng(0).uniform(size=600)
    scores[:cases] = scores[300 : 300 + controls] = np.nan
    columns = {
        "label": ["case"] * 300 + ["control"] * 300,
        "sex": ["f", "m"] * 300,
        "score": scores,
    }
    columns["file"] = [f"C:\\Users\\anna\\{number}.wav" for number in range(600)]
    pd.DataFrame(columns).to_csv(tmp_path / "t.csv", index=False)
    results = voxlens.audit(
        tmp_path / "t.csv", target="label", positive="case", confounds="sex", score="score"
    )
    (finding,) = (each for each in results.findings if "excluded" in each.kind)
    assert (finding.kind, words in finding.message) == (kind, True)
    assert bool(cautions(results)) == (kind != "excluded")
