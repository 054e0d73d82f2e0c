"""Every check, in order. This process loads no library, so a broken one cannot stop it."""

from engine.faults.log import system_summary
from engine.locations import weights_folder
from engine.progress import Progress, ignore_progress
from engine.workflows.doctor.disk import check_disk
from engine.workflows.doctor.gpu import GPU_PROBE
from engine.workflows.doctor.libraries import library_probes, window_probes
from engine.workflows.doctor.probing import Probe, run_probes
from engine.workflows.doctor.results import Checkup, on_this_system, reinstall

_RESTART_SOUND = on_this_system(
    linux="Restart the sound server (systemctl --user restart pipewire-pulse, or pulseaudio -k).",
    windows="Restart the Windows Audio service, or the computer.",
    macos="Answer the question about the microphone if one is on show, or restart the computer.",
)
MICROPHONE_PROBE = Probe(
    "Microphone",
    "desktop_app.probes:check_microphone",
    f"Plug the microphone in again. {_RESTART_SOUND}",
    severity="note",
    patience_s=20,
)


def doctor(progress: Progress = ignore_progress) -> Checkup:
    """Check the microphone, GPU, weights, disk and libraries. It uses no network."""
    microphone = run_probes("Checking the microphone", [MICROPHONE_PROBE], progress)
    # Together, since torch takes seconds to load.
    engine = run_probes("Loading the libraries", [*library_probes(), GPU_PROBE], progress)
    areas = {
        "Microphone": microphone,
        "GPU": [each for each in engine if each.name == GPU_PROBE.name],
        "Weights": run_probes("Checking the weights", weights_probes(), progress),
        "Disk": check_disk(),
        "Libraries": [
            *run_probes("Checking the window", window_probes(), progress),
            *(each for each in engine if each.name != GPU_PROBE.name),
        ],
    }
    return Checkup(system_summary(), areas)


def weights_probes() -> list[Probe]:
    module, first = "engine.workflows.doctor.weights", "Fix any other problem here first."
    graphs = f"Then delete {weights_folder() / 'graphs'}, which is made again."
    otherwise = f"If that does not help: {reinstall('voxlens')}"
    return [
        Probe("Checksums", f"{module}:check_checksums", f"{first} {otherwise}", patience_s=900),
        Probe(
            "Scoring", f"{module}:check_scoring", f"{first} {graphs} {otherwise}", patience_s=600
        ),
    ]
