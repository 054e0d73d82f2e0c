"""Running Whisper through transformers: greedily, so that the same audio gives the same words."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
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
from engine.segmentation.transcripts import WIDE_STOPS, Hearing, Word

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
        # The passages that told the language, so that they are not encoded again.
        self._encoded: dict[bytes, Any] = {}

    @torch.inference_mode()
    def detect_language(self, passages: Sequence[Samples]) -> str:
        tokens, ids = zip(*self._settings.lang_to_id.items(), strict=True)
        self._encoded = {passage.tobytes(): self._encode(passage) for passage in passages}
        votes = [self._opening(encoded)[list(ids)] for encoded in self._encoded.values()]
        return tokens[int(torch.stack(votes).sum(dim=0).argmax())].strip("<|>")

    @torch.inference_mode()
    def hear(self, passage: Samples, language: str) -> Hearing:
        """Up to 30 s. Words are timed by where the decoder attends, which beats its time tokens."""
        encoded = self._encoded.pop(passage.tobytes(), None) or self._encode(passage)
        allowance = _FEWEST_TOKENS + _TOKENS_A_SECOND * len(passage) // SPEECH_RATE
        frames = torch.arange(self._log_mel.nb_max_frames, device=self._model.device)
        output = self._model.generate(
            encoder_outputs=encoded,
            attention_mask=(frames < len(passage) // self._log_mel.hop_length)[None].long(),
            language=language,
            task="transcribe",
            force_unique_generate_call=True,
            max_new_tokens=min(allowance, _MOST_TOKENS),
            return_token_timestamps=True,
            return_dict_in_generate=True,
            output_scores=True,
        )
        no_speech_token = self._settings.no_timestamps_token_id - 1
        return Hearing(list(self._words(output)), self._opening(encoded)[no_speech_token].item())

    def _encode(self, passage: Samples) -> Any:
        log_mel = self._log_mel(passage, sampling_rate=SPEECH_RATE, return_tensors="pt")
        return self._model.get_encoder()(log_mel.input_features.to(self._model.device))

    def _opening(self, encoded: Any) -> torch.Tensor:
        """The chances of the first token, which names the language or says that nobody speaks."""
        start = torch.tensor([[self._settings.decoder_start_token_id]], device=self._model.device)
        return self._model(encoder_outputs=encoded, decoder_input_ids=start).logits[0, 0].softmax(0)

    def _words(self, output: Any) -> Iterator[Word]:
        scores = output["scores"]
        tokens = output["sequences"][0, -len(scores) :].tolist()
        ends = output["token_timestamps"][0, -len(scores) :].tolist()
        spoken = [at for at, token in enumerate(tokens) if token < self._settings.eos_token_id]
        word: list[int] = []
        for at, following in zip_longest(spoken, spoken[1:]):
            word.append(at)
            text = self._tokenizer.decode([tokens[each] for each in word])
            # Chinese and Japanese have no spaces, so a sentence's end also ends a word.
            if (
                following is None
                or self._tokenizer.decode([tokens[following]]).startswith(" ")
                or text.endswith(WIDE_STOPS)
            ):
                logs = [scores[each][0].log_softmax(dim=0)[tokens[each]].item() for each in word]
                yield Word(text, round(ends[at] * SPEECH_RATE), fmean(logs))
                word = []
