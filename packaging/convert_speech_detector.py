"""Make resources/speech_detector from the installed silero-vad package.

python packaging/convert_speech_detector.py

Silero's convolutions slide over only four frames, and ONNX Runtime runs them one chunk at a time.
Here each place of each convolution is one matrix product over all chunks, without the padding.
"""

from importlib.metadata import distribution

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from engine.segmentation.silero import BINS, FRAMES, GRAPH, STATE

STRIDES = (1, 2, 2, 1)


def main() -> None:
    package = distribution("silero-vad")
    source = onnx.load(str(package.locate_file("silero_vad/data/silero_vad_16k_sequence.onnx")))
    model = _model(source.graph)
    onnx.checker.check_model(model, full_check=True)
    onnx.save(model, GRAPH)
    GRAPH.with_name("LICENSE").write_text(package.read_text("licenses/LICENSE"))


def _model(source: onnx.GraphProto) -> onnx.ModelProto:
    """From each frame's (chunks, BINS) magnitudes, and the state, to a probability a chunk."""
    weights = {each.name: numpy_helper.to_array(each) for each in source.initializer}
    recurrent = next(node for node in source.node if node.op_type == "LSTM").input[1:4]
    constants = {name: weights[name] for name in recurrent} | {
        "steps_shape": np.array([-1, 1, STATE], dtype=np.int64),
        "rows_shape": np.array([-1, STATE], dtype=np.int64),
    }
    nodes = []

    def dense(name: str, rows: str, slopes: NDArray, intercepts: NDArray, bend: str) -> None:
        own = {f"{name}_slopes": slopes, f"{name}_intercepts": intercepts}
        constants.update(own)
        nodes.append(helper.make_node("Gemm", [rows, *own], [f"{name}_sums"]))
        nodes.append(helper.make_node(bend, [f"{name}_sums"], [name]))

    frames = places = [f"frame{at}" for at in range(FRAMES)]
    for layer, stride in enumerate(STRIDES):
        kernel, bias = (weights[f"encoder.{layer}.{part}"] for part in ("weight", "bias"))
        outputs = []
        for centre in range(0, len(places), stride):
            name = f"layer{layer}_{centre}"
            taps = [tap for tap in range(3) if 0 <= centre + tap - 1 < len(places)]
            heard = [places[centre + tap - 1] for tap in taps]
            nodes.append(helper.make_node("Concat", heard, [f"{name}_heard"], axis=1))
            slopes = np.vstack([kernel[:, :, tap].T for tap in taps])
            dense(name, f"{name}_heard", slopes, bias, "Relu")
            outputs.append(name)
        places = outputs
    nodes += [
        helper.make_node("Reshape", [*places, "steps_shape"], ["steps"]),
        helper.make_node(
            "LSTM",
            ["steps", *recurrent, "", "hidden", "cell"],
            ["states", "last_hidden", "last_cell"],
            hidden_size=STATE,
        ),
        helper.make_node("Reshape", ["states", "rows_shape"], ["rows"]),
        helper.make_node("Relu", ["rows"], ["summary"]),
    ]
    dense("speech", "summary", weights["output.weight"][0], weights["output.bias"], "Sigmoid")

    def floats(names: list[str], shape: list[int | str]) -> list[onnx.ValueInfoProto]:
        return [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name in names]

    graph = helper.make_graph(
        nodes,
        "silero",
        floats(frames, ["chunks", BINS]) + floats(["hidden", "cell"], [1, 1, STATE]),
        floats(["speech"], ["chunks", 1]) + floats(["last_hidden", "last_cell"], [1, 1, STATE]),
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)


if __name__ == "__main__":
    main()
