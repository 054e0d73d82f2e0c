"""Embedding some speech, checking its circumstances and measuring its delivery, all at once."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

from engine.audio.delivery import Delivery, measure_delivery
from engine.audio.samples import SPEECH_RATE, Samples
from engine.classifiers.features import embed_live
from engine.classifiers.model import Model
from engine.encoders.embedded import EmbeddedSpeech
from engine.live.baseline import Baseline, baseline_of
from engine.live.circumstances import Circumstances, circumstances_of, rooms_alone
from engine.parallel import bundles
from engine.segmentation.speech import Span, find_speech
from engine.segmentation.windows import Window

_CALM_AT_ONCE = 600 * SPEECH_RATE


def baseline_in(model: Model, stretches: Iterable[Samples]) -> Baseline:
    """From calm stretches at SPEECH_RATE. Of very many, the delivery is the fullest part's."""
    parts = [_calm_part(model, part) for part in bundles(stretches, len, _CALM_AT_ONCE)]
    baseline = baseline_of([speech for speech, _ in parts])
    if baseline.obstacle:
        return baseline
    return replace(baseline, delivery=max(parts, key=lambda part: part[0].speech_s.sum())[1])


def _calm_part(model: Model, stretches: list[Samples]) -> tuple[EmbeddedSpeech, Delivery]:
    found = [(samples, find_speech(samples)) for samples in stretches]
    windows = [model.card.recipe.windows.windows_in(*each) for each in found]
    spoken = [samples[slice(*span)] for samples, spans in found for span in spans]
    joined = np.concatenate([np.zeros(0, dtype=np.float32), *spoken])
    whole = [Span(0, len(joined))] if spoken else []
    measure = partial(measure_delivery, joined, whole)
    return hear(model, [each for own in windows for each in own], measure)


def hear(
    model: Model,
    windows: list[Window],
    measure: Callable[[], Delivery],
    usual: Circumstances | None = None,
) -> tuple[EmbeddedSpeech, Delivery]:
    """The encoder takes about as long as all the rest, so they run side by side."""
    if not windows:
        return EmbeddedSpeech(), measure()
    check = circumstances_of if usual is None else partial(rooms_alone, usual=usual)
    with ThreadPoolExecutor(1) as aside:
        checked = aside.submit(check, windows) if model.card.needs_baseline else None
        queued = aside.submit(measure)
        speech = embed_live(model.card.recipe, windows)
        delivery = measure() if queued.cancel() else queued.result()
        return replace(speech, circumstances=checked.result() if checked else None), delivery
