"""Running Whisper through transformers: greedily, so that the same audio gives the same words."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from transformers import (
    WhisperFeatureExtractor,
    WhisperForConditionalGeneration,
    WhisperTokenizer,
)
from transformers.utils import logging

from engine.audio.samples import SPEECH_RATE, Samples
from engine.encoders.whisper import FRAME
from engine.segmentation.speech import Span
from engine.segmentation.transcripts import Hearing, Phrase

# Well above the fastest speech in any script. It ends a decoder that has begun to loop.
_TOKENS_A_SECOND, _FEWEST_TOKENS, _MOST_TOKENS = 20, 24, 440


class WhisperNetwork:
    def __init__(self, folder: Path, device: str) -> None:
        # Its notices and bars are for programmers, and would land among the user's progress.
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        self._log_mel = WhisperFeatureExtractor.from_pretrained(folder, local_files_only=True)
        self._tokenizer = WhisperTokenizer.from_pretrained(folder, local_files_only=True)
        self._model = WhisperForConditionalGeneration.from_pretrained(
            folder, local_files_only=True, use_safetensors=True
        ).to(device)
        self._settings = self._model.generation_config

    @torch.inference_mode()
    def detect_language(self, passages: Sequence[Samples]) -> str:
        tokens, ids = zip(*self._settings.lang_to_id.items(), strict=True)
        votes = [self._opening(self._encode(passage))[list(ids)] for passage in passages]
        return tokens[int(torch.stack(votes).sum(dim=0).argmax())].strip("<|>")

    @torch.inference_mode()
    def hear(self, passage: Samples, language: str) -> Hearing:
        """Up to 30 s. Whisper may stop early, before a phrase that it takes to be cut off."""
        encoded = self._encode(passage)
        allowance = _FEWEST_TOKENS + _TOKENS_A_SECOND * len(passage) // SPEECH_RATE
        output = self._model.generate(
            encoder_outputs=encoded,
            language=language,
            task="transcribe",
            return_timestamps=True,
            force_unique_generate_call=True,
            max_new_tokens=min(allowance, _MOST_TOKENS),
            return_dict_in_generate=True,
            output_scores=True,
        )
        tokens = output.sequences[0, -len(output.scores) :].tolist()
        log_chances = [
            scores[0].log_softmax(dim=0)[token].item()
            for token, scores in zip(tokens, output.scores, strict=True)
        ]
        no_speech_token = self._settings.no_timestamps_token_id - 1
        return Hearing(
            list(self._phrases(tokens, log_chances, len(passage))),
            no_speech=self._opening(encoded)[no_speech_token].item(),
        )

    def _encode(self, passage: Samples) -> Any:
        log_mel = self._log_mel(passage, sampling_rate=SPEECH_RATE, return_tensors="pt")
        return self._model.get_encoder()(log_mel.input_features.to(self._model.device))

    def _opening(self, encoded: Any) -> torch.Tensor:
        """The chances of the first token, which names the language or says that nobody speaks."""
        start = torch.tensor([[self._settings.decoder_start_token_id]], device=self._model.device)
        return self._model(encoder_outputs=encoded, decoder_input_ids=start).logits[0, 0].softmax(0)

    def _phrases(
        self, tokens: list[int], log_chances: list[float], length: int
    ) -> Iterator[Phrase]:
        """Words lie between two time tokens, except that the last may have none after them."""
        time_zero = self._settings.no_timestamps_token_id + 1
        start, first = 0, 0
        for index, token in enumerate([*tokens, self._settings.eos_token_id]):
            if token < self._settings.eos_token_id:
                continue
            time = (token - time_zero) * FRAME if token >= time_zero else length
            if index > first:
                yield Phrase(
                    Span(start, time),
                    self._tokenizer.decode(tokens[first:index]).strip(),
                    math.exp(fmean(log_chances[first:index])),
                )
            start, first = time, index + 1
