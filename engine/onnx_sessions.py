"""Opening ONNX graphs, the same way everywhere."""

from pathlib import Path

import onnxruntime


def open_session(graph: Path, threads: int = 1) -> onnxruntime.InferenceSession:
    """One thread a call is best for many clips: a clip on each core beats splitting each."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # They spin briefly between a call's steps, and never between calls: a recording may be running.
    options.add_session_config_entry("session.intra_op.spin_duration_us", "100")
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # Memory patterns are planned for each input length, and lengths rarely repeat.
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])
