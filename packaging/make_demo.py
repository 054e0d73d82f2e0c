"""Make the demo cohort in resources/demo. Needs espeak-ng on the PATH.

Voices are drawn from sex and age, and spoken before any label exists. Labels are then drawn from
sex and age alone, so nothing else in a voice can carry them.
"""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
import soxr

from engine.audio.samples import SPEECH_RATE
from engine.reports.spreadsheet import write_csv
from resources import RESOURCES

SEED = 0
FOLDER = RESOURCES / "demo"
VOICES_PER_SEX = 35
CASES = {"female": 30, "male": 5}
YEARS_TO_DOUBLE_THE_ODDS = 25
PITCH_HZ = {"female": (135, 205), "male": (68, 112)}
FORMANT_PERCENT = {"female": (110, 126), "male": (86, 103)}
ACCENTS = ("en", "en-us", "en-gb-scotland", "en-gb-x-rp", "en-029", "en-gb-x-gbclan")
SENTENCES = (
    "The morning ferry left the harbour a little after seven.",
    "We planted beans and marigolds along the garden wall.",
    "My neighbour mends old radios in a shed behind his house.",
    "A yellow tram was waiting near the library all evening.",
    "Please leave the blue umbrella by the kitchen door.",
    "The baker on the corner opens early on market days.",
    "They followed the river until the village came into view.",
    "Her brother keeps his maps in a drawer under the window.",
    "Warm rain fell on the orchard for most of the afternoon.",
    "I usually walk home along the canal when the weather is dry.",
)


def main() -> None:
    random = np.random.default_rng(SEED)
    sexes = random.permutation(np.repeat(list(CASES), VOICES_PER_SEX))
    speakers = [f"voice{number:02}" for number in range(1, len(sexes) + 1)]
    cohort = pd.DataFrame(
        {
            "file": [f"clips/{speaker}.opus" for speaker in speakers],
            "speaker": speakers,
            "sex": sexes,
            "age": random.integers(20, 76, len(sexes)),
        }
    )
    shutil.rmtree(FOLDER / "clips", ignore_errors=True)
    (FOLDER / "clips").mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        # espeak-ng reads voice definitions only from its own data folder.
        data = shutil.copytree(_espeak_data(), Path(scratch, "espeak-ng-data"))
        for person in cohort.itertuples():
            (data / "voices" / "!v" / "demo").write_text(_voice(person.sex, person.age, random))
            _speak(Path(scratch), person.age, random, FOLDER / person.file)
    cohort.insert(2, "condition", _conditions(cohort, random))
    write_csv(cohort, FOLDER / "cohort.csv")


def _espeak_data() -> Path:
    version = subprocess.check_output(["espeak-ng", "--version"], text=True)
    return Path(version.partition("Data at:")[2].strip())


def _voice(sex: str, age: int, random: np.random.Generator) -> str:
    """A voice variant in espeak-ng's format. Older voices waver more, and are rougher."""
    pitch = random.integers(*PITCH_HZ[sex])
    formants = random.integers(*FORMANT_PERCENT[sex]) + random.integers(-5, 6, 9)
    lines = [
        "name demo",
        "language variant",
        f"pitch {pitch} {pitch * random.uniform(1.25, 1.6):.0f}",
        f"flutter {(age - 18) // 5}",
        f"roughness {age // 30 + random.integers(2)}",
        f"intonation {random.integers(1, 4)}",
        f"consonants {random.integers(70, 120)} {random.integers(70, 120)}",
    ]
    lines += [
        f"formant {index} {percent} {random.integers(65, 105)} {random.integers(85, 150)}"
        for index, percent in enumerate(formants)
    ]
    return "\n".join(lines) + "\n"


def _speak(scratch: Path, age: int, random: np.random.Generator, clip: Path) -> None:
    spoken = scratch / "spoken.wav"
    words_a_minute = 190 - age // 2 + random.integers(-15, 16)
    voice = ["--path", str(scratch), "-v", f"{random.choice(ACCENTS)}+demo"]
    delivery = ["-a", "60", "-s", str(words_a_minute)]
    subprocess.run(
        ["espeak-ng", *voice, *delivery, "-w", str(spoken), random.choice(SENTENCES)], check=True
    )
    samples, rate = soundfile.read(spoken)
    samples = np.pad(soxr.resample(samples, rate, SPEECH_RATE), (SPEECH_RATE // 4, 0))
    # Every voice gets the same level and the same faint room, since real audio is never silent.
    samples = 0.06 * samples / samples.std() + random.normal(0, 0.0005, len(samples))
    soundfile.write(clip, samples, SPEECH_RATE, "OPUS", format="OGG", compression_level=0.93)


def _conditions(cohort: pd.DataFrame, random: np.random.Generator) -> np.ndarray:
    """A fixed number of cases in each sex, a little more likely among the old."""
    risk = np.log(2) * cohort["age"] / YEARS_TO_DOUBLE_THE_ODDS + random.logistic(size=len(cohort))
    ranks = risk.groupby(cohort["sex"]).rank(ascending=False)
    return np.where(ranks <= cohort["sex"].map(CASES), "case", "control")


if __name__ == "__main__":
    main()
