"""EAF 3.0 with independent, time-aligned tiers."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from engine.exchange.export import Export
from engine.exchange.source import MILLISECOND
from engine.suffixes import VIDEO_SUFFIXES

_NOT_IN_XML = "[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
# An XML parser would turn a bare carriage return into a line feed.
_KEPT_RETURN = {"\r": "&#13;"}
# ELAN decides by the type whether to show a picture and a waveform.
_MIME_TYPES = dict.fromkeys(VIDEO_SUFFIXES, "video/*") | {".wav": "audio/x-wav"}


def write(export: Export) -> str:
    export.replace_characters(_NOT_IN_XML, "\ufffd", "control characters")
    export.round_times(MILLISECOND, has_points=False)
    export.cut_at_zero()
    export.name_tiers_apart()
    export.spread_overlaps()
    # Again, since a further tier's name may have been in use.
    export.name_tiers_apart()
    return "\n".join(_lines(export)) + "\n"


def _lines(export: Export) -> Iterator[str]:
    # Two slots for each annotation: ELAN would move annotations together that shared one.
    times = [
        time for tier in export.tiers for each in tier.segments for time in (each.start, each.end)
    ]
    in_order = sorted(range(len(times)), key=times.__getitem__)
    slots = {place: f"ts{number}" for number, place in enumerate(in_order, start=1)}
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield (
        f'<ANNOTATION_DOCUMENT AUTHOR="" DATE="{datetime.now(UTC).isoformat(timespec="seconds")}" '
        'FORMAT="3.0" VERSION="3.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" '
        'xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd">'
    )
    yield '  <HEADER MEDIA_FILE="" TIME_UNITS="milliseconds">'
    if export.media:
        yield f"    <MEDIA_DESCRIPTOR {_media_attributes(export.media, export.path.parent)}/>"
    yield f'    <PROPERTY NAME="lastUsedAnnotationId">{len(times) // 2}</PROPERTY>'
    yield "  </HEADER>\n  <TIME_ORDER>"
    for place, slot in slots.items():
        yield f'    <TIME_SLOT TIME_SLOT_ID="{slot}" TIME_VALUE="{times[place] // MILLISECOND}"/>'
    yield "  </TIME_ORDER>"
    done = 0
    for tier in export.tiers:
        yield f'  <TIER LINGUISTIC_TYPE_REF="default-lt" TIER_ID={quoteattr(tier.name)}>'
        for each in tier.segments:
            yield (
                f'    <ANNOTATION>\n      <ALIGNABLE_ANNOTATION ANNOTATION_ID="a{done + 1}" '
                f'TIME_SLOT_REF1="{slots[2 * done]}" TIME_SLOT_REF2="{slots[2 * done + 1]}">\n'
                f"        <ANNOTATION_VALUE>{escape(each.label, _KEPT_RETURN)}</ANNOTATION_VALUE>\n"
                "      </ALIGNABLE_ANNOTATION>\n    </ANNOTATION>"
            )
            done += 1
        yield "  </TIER>"
    yield (
        '  <LINGUISTIC_TYPE GRAPHIC_REFERENCES="false" LINGUISTIC_TYPE_ID="default-lt" '
        'TIME_ALIGNABLE="true"/>\n</ANNOTATION_DOCUMENT>'
    )


def _media_attributes(media: Path, folder: Path) -> str:
    # As ELAN writes them: a path behind a prefix, without percent-encoding.
    absolute = media.absolute().as_posix()
    attributes = {
        "MEDIA_URL": f"file:{absolute}"
        if absolute.startswith("//")
        else f"file:///{absolute.lstrip('/')}",
        "MIME_TYPE": _MIME_TYPES.get(media.suffix.lower(), "audio/*"),
    }
    # On Windows there is no relative path to another drive.
    with suppress(ValueError):
        relative = Path(os.path.relpath(media, folder)).as_posix()
        attributes["RELATIVE_MEDIA_URL"] = relative if relative[:3] == "../" else f"./{relative}"
    return " ".join(f"{key}={quoteattr(value)}" for key, value in attributes.items())
