import base64
import html
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest

from engine.findings import Finding
from engine.reports.document import Table
from engine.reports.outline import compose
from engine.reports.results import Counts
from engine.reports.writing import write_html, write_pdf
from tests.reports.cohorts import AWKWARD, SHAPES, simulated

FIGURES = {
    "binary": ["roc", "rates", "groups", "thresholds"],
    "classes": ["comparison", "groups"],
    "number": ["comparison", "rates", "groups"],
    "no scores": ["roc", "rates", "thresholds"],
    "no confounds": ["roc", "thresholds"],
}


def page_and_chart_texts(results, folder):
    write_html(results, folder / "report.html")
    page = (folder / "report.html").read_text(encoding="utf-8")
    images = re.findall(r'src="data:image/svg\+xml;base64,(.*?)"', page)
    charts = [ElementTree.fromstring(base64.b64decode(image)) for image in images]
    texts = [text.text for chart in charts for text in chart.findall(".//{*}text")]
    return re.sub(r'src="data:.*?"', "", page), texts


def table(results, caption):
    tables = (block for block in compose(results).blocks if isinstance(block, Table))
    return next(found for found in tables if found.caption.startswith(caption))


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_result_gives_a_whole_report(shape, tmp_path):
    results = SHAPES[shape]()
    page, chart_texts = page_and_chart_texts(results, tmp_path)
    text = html.unescape(page.partition("<body>")[2])
    order = [results.assessment.verdict.sentence, "Findings", "Methods", "c0ffee42", "diagnosis."]
    assert re.search(".*".join(map(re.escape, order)), text, re.DOTALL)
    assert not re.search(r"\b(nan|None|inf)\b", " ".join([text, *chart_texts]))
    assert not re.search(r"<script|src=|href=|url\(", page)


@pytest.mark.parametrize("shape", FIGURES)
def test_figures_suit_the_target(shape):
    assert [chart.name for chart in compose(SHAPES[shape]()).charts] == FIGURES[shape]


def test_notices_and_the_positive_class_come_before_the_verdict(tmp_path):
    results = replace(simulated(confounds=()), notices=("The voices are synthetic.",))
    top = page_and_chart_texts(results, tmp_path)[0].partition("<h2>Verdict")[0]
    assert "The voices are synthetic." in top
    assert "The positive class is “case”" in top


def test_labels_stay_text_in_the_page_and_its_charts(tmp_path):
    page, chart_texts = page_and_chart_texts(SHAPES["awkward labels"](), tmp_path)
    for label in AWKWARD[:4]:
        assert html.escape(label) in page
        assert any(label in text for text in chart_texts)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler to read the PDF")
def test_labels_stay_text_in_the_pdf(tmp_path):
    write_pdf(SHAPES["awkward labels"](), tmp_path / "report.pdf")
    text = subprocess.check_output(["pdftotext", "-raw", tmp_path / "report.pdf", "-"]).decode()
    for label in AWKWARD[:4]:
        assert label in " ".join(text.split())


def test_the_pdf_takes_tables_and_findings_longer_than_a_page(tmp_path):
    results = replace(SHAPES["200 groups"](), findings=(Finding("long", "word " * 3000),))
    write_pdf(results, tmp_path / "report.pdf")
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "report.pdf").read_bytes())) > 6


def test_the_fold_table_has_the_mean_and_the_sample_deviation():
    folds = pd.DataFrame({"auc": [0.6, 0.7, 0.8, None], "c_auc": 0.5, "speakers": 30})
    results = replace(simulated(), assessment=replace(simulated().assessment, folds=folds))
    assert [row[:2] for row in table(results, "Stability").rows[:3]] == [
        ["Model", "0.700 ± 0.100"],
        ["Confounds alone", "0.500 ± 0.000"],
        ["Chance (a coin toss)", "0.500"],
    ]


def test_many_sites_do_not_crowd_out_the_sexes():
    groups = table(SHAPES["200 groups"](), "The model within each group")
    assert [row[0] for row in groups.rows[-2:]] == ["sex: female", "sex: male"]
    assert "32 largest of 202" in groups.note


def test_many_exclusions_are_summarised_by_reason():
    reasons = ["blank target"] * 500 + [f"cannot read {number}.wav" for number in range(20)]
    exclusions = pd.DataFrame({"row": range(2, 522), "reason": reasons})
    results = replace(simulated(), exclusions=exclusions, counts=Counts(150, 150, 520))
    rows = table(results, "Rows left out").rows
    assert rows[0] == ["blank target", "2, 3, 4, 5, 6, 7, 8 and 493 more", "500"]
    assert (len(rows), sum(int(row[2]) for row in rows)) == (8, 520)


def test_a_flood_of_one_finding_does_not_hide_another():
    findings = [Finding("small_group", "Small.")] * 100 + [Finding("new_kind", "Look here.")]
    items = compose(replace(simulated(), findings=tuple(findings))).sections[1].blocks[0].items
    assert "95 more" in items[-2][1]
    assert items[-1] == ("New kind", "Look here.")
