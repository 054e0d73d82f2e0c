"""Recordings long enough for every recipe, and recipes short enough for a test."""

import numpy as np
import pandas as pd
import soundfile


def brief(recipe, epochs=2):
    changes = {"epochs": epochs, "learning_rate": 3.2e-3, "trees": 20, "rounds": 20}
    own = {name: value for name, value in changes.items() if hasattr(recipe.head, name)}
    if recipe.head.name == "xgboost":
        del own["learning_rate"]
    return recipe.model_copy(update={"head": recipe.head.model_copy(update=own)})


def write_takes(emodb, folder):
    """26 s of six EmoDB actors in anger, and again in boredom or calm."""
    rows = []
    for speaker in ["03", "08", "11", "13", "14", "16"]:
        for stress, letters in enumerate(["[NL]", "[WA]"]):
            files = sorted((emodb / "audio").glob(f"{speaker}???{letters}*"))
            samples = np.concatenate([soundfile.read(file)[0] for file in files])
            path = folder / f"{speaker}-{stress}.wav"
            soundfile.write(path, 0.5 * samples[: 26 * 16000], 16000)
            rows.append({"file": path, "speaker": speaker, "stress": stress})
    return pd.DataFrame(rows)
