"""Fetching one file from the Hugging Face hub, with progress."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

MEGABYTE = 1_000_000
_OBSTACLES = {
    "OfflineModeIsEnabled": "HF_HUB_OFFLINE is set",
    "ProxyError": "the proxy refused (check HTTPS_PROXY)",
    "CERTIFICATE_VERIFY_FAILED": "its certificate is not trusted (behind a proxy that inspects "
    "traffic, set SSL_CERT_FILE to the proxy's certificate)",
}


def download(
    repository: str, revision: str, filename: str, folder: Path, report: Callable[[int], None]
) -> Path:
    """`report` is told the megabytes so far. It raises whatever the hub's transport does."""
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    furthest = 0

    class Reporter(tqdm):
        """The hub may run two at once, for bytes received and bytes written."""

        received = 0.0

        def __init__(self, *_: Any, **__: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest
            self.received += n or 0
            furthest = max(furthest, int(self.received // MEGABYTE))
            report(furthest)

    return Path(
        hf_hub_download(
            repository,
            filename,
            revision=revision,
            local_dir=folder,
            token=False,
            tqdm_class=Reporter,
        )
    )


def cause_of(error: BaseException) -> str:
    """The hub passes on the errors of several transports, which share no base class."""
    for each in (error, error.__cause__):
        if status := getattr(getattr(each, "response", None), "status_code", None):
            return f"huggingface.co did not offer it (status {status})"
        for sign, reason in _OBSTACLES.items():
            if sign in f"{type(each).__name__} {each}":
                return f"huggingface.co could not be reached, since {reason}"
    return getattr(error, "strerror", None) or "huggingface.co could not be reached"
