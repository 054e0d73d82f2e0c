from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from engine.cli.protocols import app
from engine.errors import VoxlensError
from engine.protocols.loading import copy_protocol, load_protocol, parse_protocol, protocol_names
from engine.protocols.order import next_order, running_orders
from engine.protocols.prompts import prompt_at, prompts_of
from engine.protocols.review import cautions_about
from engine.protocols.step import Kind
from tests.protocols.sittings import STEPS, TEXT, brief

STANDARD = load_protocol("standard")


def test_the_standard_protocol_has_every_kind_of_step():
    assert {step.kind for step in STANDARD.steps} == set(Kind)
    assert STANDARD.tasks == ["stroop", "subtraction", "exercise"]


@pytest.mark.parametrize("name", protocol_names())
def test_shipped_prompts_fill_each_step_and_twins_say_the_same(name):
    protocol, spoken = load_protocol(name), {}
    assert cautions_about(protocol) == []
    for step in (step for step in protocol.steps if step.seconds):
        prompts = prompts_of(protocol, step, "seed")
        assert (prompts[0].start, prompts[-1].end) == (0, step.seconds)
        assert all(a.start < a.end == b.start for a, b in pairwise(prompts))
        if step.task and step.recorded:
            said = [(each.start, each.answer or each.text) for each in prompts]
            assert spoken.setdefault(step.task, said) == said


@settings(max_examples=10)
@given(st.text())
def test_stroop_words_always_clash_under_load_and_never_in_the_twin(seed):
    word_of = {colour.ink: colour.word for colour in STANDARD.stroop.colours}
    easy, load = (
        prompts_of(STANDARD, STANDARD.step(f"stroop {name}"), seed)
        for name in ("congruent", "incongruent")
    )
    assert [each.ink for each in easy] == [each.ink for each in load]
    assert all(each.text == each.answer == word_of[each.ink] for each in easy)
    assert all(each.text != each.answer == word_of[each.ink] for each in load)
    assert all(a.ink != b.ink for a, b in pairwise(load))
    assert set(Counter(each.ink for each in load).values()) == {12}


def test_subtraction_shows_the_sum_under_pressure_and_its_twin_the_answer():
    load = prompts_of(STANDARD, STANDARD.step("serial subtraction"), "")
    easy = prompts_of(STANDARD, STANDARD.step("plain counting"), "")
    assert [(p.text, p.answer, p.pressed) for p in (load[0], prompt_at(load, 4), easy[1])] == [
        ("872 − 17", "855", True),
        ("855 − 17", "838", True),
        ("838", "838", False),
    ]
    assert prompt_at(load, 80) is None


@pytest.mark.parametrize("tasks", [1, 2, 3, 4, 5])
def test_a_round_balances_places_neighbours_and_twins(tasks):
    twins = "[[steps]]" + "[[steps]]".join(STEPS.split("[[steps]]")[2:4])
    text = TEXT.removesuffix(STEPS).replace('["stroop"]', str([f"t{n}" for n in range(tasks)]))
    for n in range(tasks):
        text += twins.replace('task = "stroop"', f'task = "t{n}"').replace('ing"', f'ing {n}"')
    orders = running_orders(parse_protocol(text, ""))
    firsts = Counter((i, s.task, s.condition) for o in orders for i, s in enumerate(o[::2]))
    assert len(firsts) == 2 * tasks**2
    assert len(set(firsts.values())) == 1
    neighbours = Counter((a.task, b.task) for order in orders for a, b in pairwise(order[::2]))
    assert len(neighbours) == tasks * (tasks - 1)
    assert len(set(neighbours.values())) <= 1


def test_exercise_stays_last_and_straight_before_its_reading():
    for order in running_orders(STANDARD):
        names = [step.name for step in order]
        assert {step.task for step in order[-4:]} == {"exercise"}
        assert names[names.index("exercise") + 1] == "reading after exercise"


def test_counterbalancing_can_be_turned_off():
    protocol = brief("twins = true", "twins = false")
    assert next_order(protocol, [tuple(step.name for step in protocol.steps)]) == protocol.steps
    assert "not counterbalanced" in cautions_about(protocol)[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_a_translation_opens_however_it_was_saved(tmp_path, encoding):
    text = TEXT.replace("GREEN", "GRÜN").replace('kind = "stroop"', 'kind = " Stroop"')
    (tmp_path / "de.toml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert load_protocol(tmp_path / "de.toml").model_dump() == brief("GREEN", "GRÜN").model_dump()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('ratings = ["stress"]', 'ratings = "Stress"'),
        ('tasks = ["stroop"]', 'tasks = "stroop"'),
        ('prompts = ["Rest."]', 'prompts = "Rest."'),
        ("seconds = 5", 'seconds = "5"'),
    ],
)
def test_a_natural_way_of_typing_means_the_same(old, new):
    assert brief(old, new).model_dump() == brief().model_dump()


@pytest.mark.parametrize("kind", ["Free speech", "free-speech"])
def test_a_kind_needs_no_underscore(kind):
    assert brief('"reading"', f'"{kind}"').steps[0].kind == "free_speech"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "newer Voxlens"),
        ("format = 1", "", "format: this is missing"),
        ("format = 1", "format = ", "not valid TOML"),
        ('title = "Calm"', "title = “Calm”", r"line \d+.*straight quotation marks"),
        ("pace = 1", "pace = 1,5", "decimals with a point"),
        ("# Translate", r"{\rtf1 Translate", "plain text"),
        ('ratings = ["stress"]', 'ratings = ["stress", "Stress"]', "each scale once"),
        ("seconds = 5", "secnds = 5", r"step 1 \(calm\), secnds: there is no such setting"),
        ("seconds = 5", "seconds = 1801", "less than or equal to 1800"),
        ("seconds = 5", "seconds = nan", "finite"),
        ("seconds = 5", "seconds = 0.6", "each prompt at least"),
        ("seconds = 5", "seconds = 5\npace = 1", "no use for pace"),
        ("pace = 1", "pace = 1.5", "twins of 'stroop' need the same pace"),
        ("pace = 1", "pace = 1e-9", "pace must lie between"),
        ('condition = "easy"', 'condition = "load"', 'one "easy" twin'),
        ('condition = "easy"', "", "task goes together with a condition"),
        ('name = "pause"', 'name = "Calm"', "2 steps are called 'calm'"),
        ('kind = "rest"', 'kind = "exercise"', "needs safety"),
        ('ratings = ["stress"]', 'ratings = ["mood"]', r"\[scales.mood\]"),
        ('tasks = ["stroop"]', 'tasks = ["strop"]', "each of these once: stroop"),
        ("#ffe600", "yellow", "colours, item 4, ink: write a colour as #rrggbb"),
        ("#ffe600", "#000000", "unlike the background"),
        ("highest = 10", "highest = 0", "above lowest"),
    ],
)
def test_a_fault_is_named_with_its_place(old, new, message):
    with pytest.raises(VoxlensError, match=f"^brief.toml: .*{message}"):
        brief(old, new)


def test_the_commands_list_copy_and_check(tmp_path):
    run, copy = CliRunner().invoke, tmp_path / "ours.toml"
    assert "standard  13 steps" in run(app, ["list"]).output
    assert run(app, ["copy", "Short", "--out", str(copy)]).exit_code == 0
    copy.write_text(copy.read_text().replace("twins = true", "twins = false"))
    shown = run(app, ["check", str(copy)]).output
    assert "  1 2 3 4 5 6\n  1 2 5 6 3 4\nCaution: Twins are not" in shown
    with pytest.raises(VoxlensError, match="already"):
        copy_protocol("short", copy)
    assert "twins = false" in copy.read_text()
