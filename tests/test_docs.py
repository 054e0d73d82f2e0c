"""The manual is true: its links lead somewhere, its names exist, and its examples run.

`sh` and `python` blocks are run. A command that needs a download, root or a cluster stands in a
`console` block, and is only parsed.
"""

import ast
import inspect
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
import typer.main

import voxlens
from benchmarks.interviewer import splice
from engine.cli.main import app
from tests.annotations.rating import in_turn, rated_study
from tests.models.lab import ACTORS, record_study

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
VOXLENS = typer.main.get_command(app)
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^(?:sudo )?(?:\.venv/bin/)?voxlens (.*)", re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(page, *languages):
    found = FENCED.findall(text_of(page))
    return [code for language, code in found if not languages or language in languages]


def spans(page):
    return [" ".join(each.split()) for each in re.findall(r"`([^`]+)`", prose(page))]


def prose(page):
    return FENCED.sub("", text_of(page))


def commands(codes):
    lines = COMMAND.findall("\n".join(codes).replace("\\\n", " "))
    return [shlex.split(line, comments=True) for line in lines]


def programs(page):
    """The one for SLURM needs a cluster."""
    wanted = re.compile(r"\bvoxlens\.")
    return [each for each in blocks(page, "python") if wanted.search(each) and "SLURM" not in each]


def links(page):
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / file if file else page).resolve(), anchor) for file, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def subcommand(words):
    command, rest = VOXLENS, list(words)
    while rest and hasattr(command, "commands") and re.fullmatch(r"[a-z][a-z-]*", rest[0]):
        command = command.commands[rest.pop(0)]
    return command, rest


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@each_of(PAGES)
def test_every_link_leads_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), target


def test_the_contents_list_every_page_and_every_image_is_shown():
    contents = DOCS / "README.md"
    listed = {contents.resolve(), *(target for target, _ in links(contents))}
    assert not {page.resolve() for page in DOCS.rglob("*.md")} - listed
    shown = {target for page in PAGES for target, _ in links(page)}
    assert not {image.resolve() for image in (DOCS / "images").rglob("*.*")} - shown


def test_the_pages_that_the_source_names_exist():
    folders = ("engine", "desktop_app", "voxlens", "benchmarks", "packaging", "resources")
    sources = [each for folder in folders for each in (ROOT / folder).rglob("*.[pm][yd]")]
    named = {name for each in sources for name in re.findall(r"docs/[\w/-]+\.md", text_of(each))}
    assert named
    assert not [name for name in named if not (ROOT / name).exists()]


@each_of(PAGES)
def test_the_scripts_and_source_files_that_a_page_names_exist(page):
    for module in re.findall(r"python\s+-m\s+((?:benchmarks|tests)[\w.]+)", text_of(page)):
        assert find_spec(module), module
    folders = "engine|desktop_app|packaging|resources|benchmarks|tests"
    for path in re.findall(rf"[` ]((?:{folders})/[\w./-]*\w)[` \n]", text_of(page)):
        assert (ROOT / path).exists() or path == "engine/encoders/mel_bands.py"


@each_of(PAGES)
def test_every_command_is_one_that_voxlens_takes(page):
    for words in commands(blocks(page)):
        command, rest = subcommand(words)
        if rest not in (["--help"], ["--version"]):
            command.make_context(command.name, rest)
    for words in commands(spans(page)):  # In a sentence, a command may be incomplete.
        command, rest = subcommand(words)
        options = {"--help", *(name for each in command.params for name in each.opts)}
        assert {word for word in rest if word.startswith("--")} <= options, words


def test_every_command_and_option_is_documented():
    manual = "\n".join(text_of(page) for page in DOCS.rglob("*.md"))
    reference, unseen = text_of(DOCS / "command-line.md"), [VOXLENS]
    while unseen:
        command = unseen.pop()
        for name, each in getattr(command, "commands", {}).items():
            assert re.search(rf"`(\w+ )?{name}[ `]", reference), name
            unseen.append(each)
        for option in (name for each in command.params for name in each.opts if name[0] == "-"):
            assert re.search(rf"{option}(?![\w-])", manual), option


def test_the_python_api_is_the_one_that_is_documented():
    named = {re.match(r"(?:voxlens\.)?(\w*)", each)[1] for each in spans(DOCS / "python-api.md")}
    assert not set(voxlens.__all__) - named
    for name, listed in re.findall(r"`(\w+)\(([^`]*)\)`", prose(DOCS / "python-api.md")):
        taken = inspect.signature(getattr(voxlens, name)).parameters
        assert set(re.findall(r"\w+", listed)) <= set(taken), name


@each_of(PAGES)
def test_every_call_fits_the_python_api(page):
    for name in re.findall(r"`voxlens\.(\w+)[`(]", prose(page)):
        assert name in voxlens.__all__
    for node in ast.walk(ast.parse("\n".join(blocks(page, "python")))):
        if isinstance(node, ast.Call) and re.fullmatch(r"voxlens\.\w+", ast.unparse(node.func)):
            keywords = {each.arg: each.value for each in node.keywords}
            inspect.signature(getattr(voxlens, node.func.attr)).bind(*node.args, **keywords)


def write_interviews(cohort):
    clips = cohort.groupby(["speaker", "stress"])["file"].agg(list)
    interviewer, *people = sorted(set(cohort["speaker"]))
    rows = ["participant,group,sex"]
    for number, person in enumerate(people):
        turns = [clips[interviewer, "0"][number % 6 :][:2], clips[person, str(number % 2)][:2]]
        splice(Path("interviews", f"{person}.wav"), turns)
        rows.append(f"{person},{number % 2},{'FM'[number // 6]}")
    Path("participants.csv").write_text("\n".join(rows))


def write_corpora(samples):
    """One recording in each layout. tests/corpora has the rest of their files."""
    for name in (
        "Androids-Corpus/Reading-Task/audio/HC/01_CF56_1.wav",
        "E-DAIC/300_P/300_AUDIO.wav",
        "Pitt/Control/cookie/001-0.mp3",
        "ADReSS-IS2020-data/train/Full_wave_enhanced_audio/cc/S001.wav",
    ):
        Path(name).parent.mkdir(parents=True)
        soundfile.write(name, samples[:32000], 16000)


def write_rated_study():
    Path("rating").mkdir()
    with rated_study(Path("rating").resolve(), [in_turn("aab"), in_turn("abb")]):
        pass
    Path("rating/study").rename("rated-study")


@pytest.fixture
def write_inputs(small_cohort, voice, speech_data, tmp_path, monkeypatch):
    """Writes the files that some examples name, in a working folder of their own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VOXLENS_MODELS", str(tmp_path / "library"))
    cohort = small_cohort.groupby(["speaker", "stress"]).head(2)
    people = [f"{n % 2},{n % 7},{20 + n},{'FM'[n // 30]}" for n in range(60)]
    take = np.concatenate([voice["calm again"], voice["angry"]])
    writers = {
        "cohort.csv": lambda name: cohort.to_csv(name, index=False),
        "scores.csv": lambda name: Path(name).write_text(
            "\n".join(["diagnosis,score,age,sex", *people])
        ),
        "calm.wav": lambda name: soundfile.write(name, voice["calm"], 16000),
        "interview.wav": lambda name: soundfile.write(name, voice["angry"], 16000),
        "take.wav": lambda name: soundfile.write(name, take, 16000),
        "interview.eaf": lambda name: voxlens.segment("interview.wav", speakers=1, out=name),
        "--recipe ours.toml": lambda _: Path("ours.toml").write_text('head.name = "lda"'),
        "participants.csv": lambda _: write_interviews(small_cohort),
        "import-corpus": lambda _: write_corpora(voice["calm"]),
        "rated-study": lambda _: write_rated_study(),
        "pilot": lambda name: record_study(Path(name), speech_data, list(ACTORS)[:4]),
        "follow-up": lambda name: record_study(Path(name), speech_data, list(ACTORS)[4:]),
    }

    def write(examples):
        for name, writer in writers.items():
            if name in examples:
                writer(name)

    return write


@each_of([page for page in PAGES if commands(blocks(page, "sh")) or programs(page)])
def test_the_examples_run(page, write_inputs, command_line):
    write_inputs("".join(blocks(page, "sh") + programs(page)))
    for words in commands(blocks(page, "sh")):
        code, _, errors = command_line(*words)
        assert code == 0, (words, errors)
    for program in programs(page):
        exec(program, {})


def test_the_example_recipes_load(tmp_path):
    recipes = blocks(DOCS / "recipes.md", "toml")
    assert recipes
    for recipe in recipes:
        if "ensemble" in recipe:
            recipe = f'encoders = ["whisper-tiny", "resemblyzer"]\n{recipe}'
        (tmp_path / "ours.toml").write_text(recipe, encoding="utf-8")
        assert voxlens.expand_recipes([str(tmp_path / "ours.toml")])


def test_the_example_steps_join_a_protocol(tmp_path, command_line):
    (steps,) = blocks(DOCS / "protocols.md", "toml")
    short = text_of(ROOT / "resources" / "protocols" / "short.toml")
    (tmp_path / "ours.toml").write_text(f"{short}\n{steps}", encoding="utf-8")
    code, _, errors = command_line("protocols", "check", tmp_path / "ours.toml")
    assert code == 0, errors


def test_the_example_plan_has_the_c_auc_that_its_rates_give(tmp_path):
    (tmp_path / "groups.csv").write_text(*blocks(DOCS / "evaluating.md", "csv"))
    # By falling rate, the groups have 15, 4.5, 4 and 3.5 cases, and 45, 25.5, 36 and 66.5 controls.
    pairs_won = 15 * (22.5 + 128) + 4.5 * (12.75 + 102.5) + 4 * (18 + 66.5) + 3.5 * 33.25
    assert voxlens.plan(tmp_path / "groups.csv").plan.c_auc == pytest.approx(pairs_won / 27 / 173)


def test_an_encoder_is_added_as_the_architecture_page_says(write_inputs, tmp_path):
    page = DOCS / "architecture.md"
    encoders = shutil.copytree(ROOT / "engine", tmp_path / "engine") / "encoders"
    (encoders / "mel_bands.py").write_text(*blocks(page, "python"))
    registry = text_of(encoders / "registry.py")
    for there, added in re.findall(r"^ (.*\n)\+(.*\n)", *blocks(page, "diff"), re.MULTILINE):
        assert registry.count(there) == 1
        registry = registry.replace(there, there + added)
    (encoders / "registry.py").write_text(registry, encoding="utf-8")
    write_inputs("interview.wav")
    (words,) = commands(blocks(page, "console"))
    subprocess.run([sys.executable, "-m", "engine.cli", *words], check=True)
    (bands,) = pd.read_parquet("bands.parquet").filter(regex=r"^e\d").to_numpy()
    assert bands.shape == (40,)
    assert bands[:20].mean() > bands[20:].mean() > np.log(1e-10)  # Speech's spectrum falls.
