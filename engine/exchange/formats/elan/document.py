"""The parts of an EAF document that bear on its tiers, before their times are worked out."""

from dataclasses import dataclass, field
from xml.parsers import expat

from engine import limits
from engine.exchange import excess
from engine.exchange.source import MILLISECOND, Source
from engine.exchange.wording import quoted

REMEDY = "Correct it, or save the file again from ELAN."
_UNKEPT_ELEMENTS = {
    "CONTROLLED_VOCABULARY": "controlled vocabularies",
    "EXTERNAL_REF": "external references",
    "LANGUAGE": "languages",
    "LEXICON_REF": "lexicon links",
    "LICENSE": "licences",
    "LINKED_FILE_DESCRIPTOR": "linked files",
    "MEDIA_DESCRIPTOR": "links to media",
    "REF_LINK_SET": "links between annotations",
}
_UNKEPT_OF_TIERS = {
    "ANNOTATOR": "annotators' names",
    "PARENT_REF": "the dependence of tiers on their parents",
    "PARTICIPANT": "participants' names",
}


@dataclass(slots=True)
class Annotation:
    """It has either `slots` of its own, or a `parent` whose time it shares with its siblings."""

    id: str
    line: int
    slots: tuple[str, str] | None = None
    parent: str = ""
    previous: str = ""
    label: str = ""


@dataclass
class DocumentTier:
    name: str
    parent: str | None
    line: int
    annotations: list[Annotation] = field(default_factory=list)


class Document:
    def __init__(self, source: Source) -> None:
        self.slots: dict[str, int | None] = {}
        """In order of time. An unaligned slot has no time."""
        self.tiers: list[DocumentTier] = []
        self.origins: list[tuple[str, int]] = []
        """The type and the time origin of each media file."""
        self.unkept: list[str] = []
        self._source = source
        self._open: list[str] = []
        self._ids: set[str] = set()
        self._label_parts: list[str] = []
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartDoctypeDeclHandler = self._refuse_doctype
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        try:
            self._parser.Parse(source.text, True)
        except expat.ExpatError as error:
            raise source.fault(
                error.lineno, f"The XML is damaged ({expat.ErrorString(error.code)}). {REMEDY}"
            ) from error

    def _refuse_doctype(self, *_: object) -> None:
        """Entities, which can fetch files or fill the memory, are declared nowhere else."""
        raise self._source.fault(
            self._parser.CurrentLineNumber, "ELAN files have no DOCTYPE. Remove it."
        )

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        line = self._parser.CurrentLineNumber
        if len(self._open) > limits.DEEPEST_XML or not (self._open or tag == "ANNOTATION_DOCUMENT"):
            raise self._source.fault(line, "This is not ELAN's XML. Choose a file saved by ELAN.")
        try:
            self._take(tag, attributes, line)
        except KeyError as error:
            raise self._source.fault(line, f"{tag} has no {error.args[0]}. {REMEDY}") from error
        self._open.append(tag)

    def _take(self, tag: str, attributes: dict[str, str], line: int) -> None:
        if tag == "TIME_SLOT":
            if len(self.slots) >= 2 * limits.MOST_SEGMENTS:
                raise self._source.fault(line, excess.TOO_MANY_SEGMENTS)
            value = attributes.get("TIME_VALUE")
            time = self._source.time(value, line, MILLISECOND) if value else None
            self.slots[attributes["TIME_SLOT_ID"]] = time
        elif tag in ("ALIGNABLE_ANNOTATION", "REF_ANNOTATION"):
            self._take_annotation(tag, attributes, line)
        elif tag == "ANNOTATION_VALUE":
            if self._open[-1] not in ("ALIGNABLE_ANNOTATION", "REF_ANNOTATION"):
                raise self._source.fault(line, f"This value is outside an annotation. {REMEDY}")
            self._parser.CharacterDataHandler = self._label_parts.append
        elif tag == "TIER":
            if "TIER" in self._open:
                raise self._source.fault(line, f"This tier is inside another. {REMEDY}")
            if len(self.tiers) >= limits.MOST_TIERS:
                raise self._source.fault(line, excess.TOO_MANY_TIERS)
            name, parent = attributes["TIER_ID"], attributes.get("PARENT_REF") or None
            self.tiers.append(DocumentTier(name, parent, line))
            self.unkept += [said for key, said in _UNKEPT_OF_TIERS.items() if attributes.get(key)]
        elif tag == "HEADER" and attributes.get("TIME_UNITS", "milliseconds") != "milliseconds":
            raise self._source.fault(line, f"The times are not in milliseconds. {REMEDY}")
        elif tag == "MEDIA_DESCRIPTOR":
            origin = self._source.time(attributes.get("TIME_ORIGIN") or "0", line, MILLISECOND)
            self.origins.append((attributes.get("MIME_TYPE", ""), origin))
        if tag in _UNKEPT_ELEMENTS:
            self.unkept.append(_UNKEPT_ELEMENTS[tag])

    def _take_annotation(self, tag: str, attributes: dict[str, str], line: int) -> None:
        annotation = Annotation(attributes["ANNOTATION_ID"], line)
        if "TIER" not in self._open:
            raise self._source.fault(line, f"This annotation is outside a tier. {REMEDY}")
        if annotation.id in self._ids:
            raise self._source.fault(
                line, f"Two annotations have the id {quoted(annotation.id)}. {REMEDY}"
            )
        if len(self._ids) >= limits.MOST_SEGMENTS:
            raise self._source.fault(line, excess.TOO_MANY_SEGMENTS)
        if tag == "REF_ANNOTATION":
            annotation.parent = attributes["ANNOTATION_REF"]
            annotation.previous = attributes.get("PREVIOUS_ANNOTATION", "")
        else:
            annotation.slots = attributes["TIME_SLOT_REF1"], attributes["TIME_SLOT_REF2"]
        self._ids.add(annotation.id)
        self.tiers[-1].annotations.append(annotation)

    def _end(self, tag: str) -> None:
        self._open.pop()
        if tag == "ANNOTATION_VALUE":
            self.tiers[-1].annotations[-1].label = "".join(self._label_parts)
            self._label_parts.clear()
            self._parser.CharacterDataHandler = None
