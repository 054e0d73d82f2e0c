"""Processor time to write and read annotations in each format, at two sizes.

python -m benchmarks.exchange_speed
"""

import tempfile
import time
from pathlib import Path

from engine.annotations.tiers import TURNS, Segment, Tier, TierKind, ticks
from engine.exchange.files import WRITE_FORMATS, read_annotations, write_annotations


def turns(count: int) -> Tier:
    """Every tenth overlaps the next, and all need rounding."""
    segments = (
        Segment(ticks(i) + 1, ticks(i + (0.8 if i % 10 else 1.5)), f"speaker{i % 2}")
        for i in range(count)
    )
    return Tier(TURNS, TierKind.INTERVAL, tuple(segments))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for suffix, name in WRITE_FORMATS.items():
            path = Path(folder) / f"turns{suffix}"
            write_annotations([turns(1)], path)  # Loads the format's libraries.
            for count in (25_000, 100_000):
                tier = turns(count)
                began = time.process_time()
                write_annotations([tier], path)
                written = time.process_time()
                read_annotations(path)
                print(
                    f"{name}, {count:,} segments: written in {written - began:.1f} s, "
                    f"read in {time.process_time() - written:.1f} s"
                )


if __name__ == "__main__":
    main()
