"""Make resources/speaker_encoder from Resemblyzer's wheel, which is read and never installed.

pip download --no-deps Resemblyzer==0.1.4
python packaging/convert_speaker_encoder.py Resemblyzer-0.1.4-py3-none-any.whl

The graph is written node by node, so the same wheel always gives the same bytes.
"""

import hashlib
import io
import sys
import zipfile
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from transformers.audio_utils import mel_filter_bank

from engine.audio.samples import SPEECH_RATE
from engine.encoders.voice import FFT, GRAPH, WIDTH

WHEEL_SHA256 = "8f12eb2f1a9982d32e8db7856de754709b59c93a77bcf0ff536584b619a9dd1f"
LAYERS, MELS, BINS = 3, 40, FFT // 2 + 1

Weights = dict[str, NDArray[np.float32]]


def main(wheel: Path) -> None:
    if hashlib.sha256(wheel.read_bytes()).hexdigest() != WHEEL_SHA256:
        sys.exit(f"{wheel} is not the published wheel of Resemblyzer 0.1.4.")
    with zipfile.ZipFile(wheel) as archive:
        saved = io.BytesIO(archive.read("resemblyzer/pretrained.pt"))
        licence = archive.read("Resemblyzer-0.1.4.dist-info/LICENSE")
    state = torch.load(saved, map_location="cpu", weights_only=True)["model_state"]
    model = _model({name: tensor.numpy() for name, tensor in state.items()})
    onnx.checker.check_model(model, full_check=True)
    onnx.save(model, GRAPH)
    GRAPH.with_name("LICENSE").write_bytes(licence)


def _model(weights: Weights) -> onnx.ModelProto:
    """From (frames, partials, bins) power spectra to (partials, WIDTH), not yet of unit length."""
    filters = mel_filter_bank(BINS, MELS, 0, SPEECH_RATE / 2, SPEECH_RATE, "slaney", "slaney")
    constants = {
        "filters": filters.astype(np.float32),
        "first_axis": np.array([0], dtype=np.int64),
        "second_axis": np.array([1], dtype=np.int64),
        "slopes": weights["linear.weight"],
        "intercepts": weights["linear.bias"],
    }
    nodes = [helper.make_node("MatMul", ["power", "filters"], ["input0"])]
    for layer in range(LAYERS):
        own = _lstm_weights(weights, layer)
        constants |= own
        states, final = f"states{layer}", f"final{layer}"
        nodes.append(
            helper.make_node("LSTM", [f"input{layer}", *own], [states, final], hidden_size=WIDTH)
        )
        if layer < LAYERS - 1:
            nodes.append(
                helper.make_node("Squeeze", [states, "second_axis"], [f"input{layer + 1}"])
            )
    nodes += [
        helper.make_node("Squeeze", [final, "first_axis"], ["summary"]),
        helper.make_node("Gemm", ["summary", "slopes", "intercepts"], ["projected"], transB=1),
        helper.make_node("Relu", ["projected"], ["embeddings"]),
    ]
    graph = helper.make_graph(
        nodes,
        "resemblyzer",
        [helper.make_tensor_value_info("power", TensorProto.FLOAT, ["frames", "partials", BINS])],
        [helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, ["partials", WIDTH])],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)


def _lstm_weights(weights: Weights, layer: int) -> Weights:
    def reordered(name: str) -> NDArray[np.float32]:
        """torch and ONNX keep the gates in different orders."""
        entry, forget, cell, output = np.split(weights[f"lstm.{name}_l{layer}"], 4)
        return np.concatenate([entry, output, forget, cell])[np.newaxis]

    return {
        f"input_weights{layer}": reordered("weight_ih"),
        f"state_weights{layer}": reordered("weight_hh"),
        f"biases{layer}": np.hstack([reordered("bias_ih"), reordered("bias_hh")]),
    }


if __name__ == "__main__":
    main(Path(sys.argv[1]))
