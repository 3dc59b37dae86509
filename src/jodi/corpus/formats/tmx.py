"""Translation memories. Each language is a column, and so are a unit's id and its `prop` elements."""

import codecs
import re
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from itertools import chain
from typing import Any
from xml.sax.saxutils import quoteattr

from lxml import etree

from jodi.corpus.formats.keyed import Entry, keyed_table
from jodi.corpus.formats.writer import Changes, Writer, changed
from jodi.corpus.parts import File
from jodi.corpus.streams import encoding_of, name_of, read_blocks, reading
from jodi.corpus.table import Record, Table
from jodi.corpus.writing.layout import added_text, cell_text, encodable
from jodi.errors import JodiError
from jodi.languages import ENGLISH, language_named

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# A `prop` element is the column `prop:TYPE`, unless Jodi wrote it from a column of any other name.
_PROP, _JODI_PROP = "prop:", "x-jodi-"
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Trados and others write Word's control characters, which XML forbids, as they are or as references.
_CONTROL = re.compile(
    rb"[\0-\x08\x0b\x0c\x0e-\x1f]|&#[xX]0*(?:[0-8bBcCeEfF]|1[\da-fA-F]);|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);"
)
_UNFINISHED_REFERENCE = re.compile(rb"&#?\w{0,8}\Z")
_PAIRED_CODES, _LONE_CODES = {"bpt", "ept", "it"}, {"ph", "ut"}
_MARKUP = re.compile(r"\s*(?:<|\{?\\|&\w+;|$)")
_BREAK = re.compile(r"(?i)</?(?:br|p|li|div|td|tr)\b|\\(?:par|line|tab)\b")


def read_tmx(file: File) -> Table:
    if not file.is_file():
        raise JodiError(
            f"{name_of(file)} is TMX, which is read twice, so it cannot be a pipe. Give the file's name."
        )
    return keyed_table(str(file), "tmx", _entries(file), _entries(file), preamble=_preamble(file))


def _elements(file: File, event: str, tag: str) -> Iterator[Any]:
    rest = read_blocks(file)
    first = next(rest, b"")
    blocks, encoding = chain([first], rest), encoding_of(first)
    is_wide = encoding != "utf-8"
    parser = etree.XMLPullParser(
        [event], tag=tag, resolve_entities="internal", no_network=True, encoding="utf-8" if is_wide else None
    )
    with reading(file):
        try:
            held = b""
            for block in map(str.encode, codecs.iterdecode(blocks, encoding)) if is_wide else blocks:
                data = held + block
                held = b"".join(_UNFINISHED_REFERENCE.findall(data[-10:]))
                parser.feed(_CONTROL.sub(b" ", data.removesuffix(held)))
                yield from (element for _, element in parser.read_events())
            parser.close()
        except etree.XMLSyntaxError as error:
            raise JodiError(f"{file}, line {error.lineno}: not well-formed TMX ({error.msg}).") from error


def _preamble(file: File) -> str:
    for body in _elements(file, "start", "{*}body"):
        root = body.getroottree().getroot()
        namespace = f" xmlns={quoteattr(root.nsmap[None])}" if None in root.nsmap else ""
        header = "".join(etree.tostring(part, encoding="unicode") for part in root.iterfind("{*}header"))
        return (
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            f"<tmx version={quoteattr(root.get('version', '1.4'))}{namespace}>{header}<body>\n"
        )
    raise JodiError(f"{file} is not a TMX file: it has no body element.")


def _entries(file: File) -> Iterator[Entry]:
    for unit in _elements(file, "end", "{*}tu"):
        raw = etree.tostring(unit, encoding="unicode", with_tail=False) + "\n"
        yield Record(unit.sourceline, [], raw), _values(unit)
        unit.clear()
        while unit.getprevious() is not None:
            del unit.getparent()[0]


def _values(unit: Any) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for variant in unit.iterfind("{*}tuv"):
        text = "".join(_text_in(seg) for seg in variant.iterfind("{*}seg"))
        values.setdefault(_column_for(variant.get(_XML_LANG) or variant.get("lang") or ""), text)
    if "tuid" in unit.attrib:
        values["tuid"] = unit.get("tuid")
    for prop in unit.iterfind("{*}prop"):
        kind = prop.get("type", "")
        values.setdefault(
            kind.removeprefix(_JODI_PROP) if kind.startswith(_JODI_PROP) else _PROP + kind, prop.text or ""
        )
    return values


def _column_for(tag: str) -> str:
    """`hi-IN` is `hi`, but `hi-Latn` is not."""
    code, *details = re.split("[-_]", tag)
    language = language_named(code)
    has_script = language != ENGLISH and any(len(detail) == 4 for detail in details)
    return language.short_code if language and not has_script else tag


def _text_in(element: Any) -> str:
    """Inline codes hold the source format's own text. A placeholder stays, and markup at most parts two words."""
    text = element.text or ""
    for child in element:
        kind, tail = str(child.tag).rpartition("}")[2], child.tail or ""
        if kind in _PAIRED_CODES | _LONE_CODES:
            code = child.text or ""
            if kind in _LONE_CODES and not _MARKUP.match(code):
                text += code
            elif (
                (kind in _LONE_CODES or _BREAK.search(code)) and text[-1:].strip() and not tail[:1].isspace()
            ):
                text += " "
        elif isinstance(child.tag, str):
            text += _text_in(child)
        text += tail
    return text


class TmxWriter(Writer):
    """Columns other than the two sentences become `prop` elements."""

    def start(self) -> None:
        self.needs_languages = not self.copy
        self._put(
            self.layout.table.preamble
            if self.copy
            else '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4"><header creationtool="jodi" '
            f'creationtoolversion="{version("jodi")}" segtype="sentence" o-tmf="jodi" adminlang="en" '
            f'srclang={quoteattr(self.layout.languages[0])} datatype="plaintext"/><body>\n'
        )

    def write(self, record: Record, values: Sequence[Any] = ()) -> None:
        if self.copy and not values:
            self._put(record.raw)
            return
        unit = etree.fromstring(record.raw) if self.copy else self._composed(record)
        # The standard puts properties before the sentences.
        first = unit.find("{*}tuv")
        start = len(unit) if first is None else unit.index(first)
        for place, (name, value) in enumerate(zip(self.added_names, values, strict=True), start):
            unit.insert(place, _prop(name, added_text(value)))
        self._put(etree.tostring(unit, encoding="unicode") + "\n")

    def finish(self) -> None:
        self._put("</body></tmx>\n")

    def _copy_of(self, record: Record, changes: Changes) -> Record:
        """A sentence with inline codes stays as it is, since its new text has no place for them."""
        unit = etree.fromstring(record.raw)
        for seg in unit.iter("{*}seg"):
            if seg.text and not len(seg):
                seg.text = _held(changed(seg.text, changes))
        return record._replace(raw=etree.tostring(unit, encoding="unicode") + "\n")

    def _composed(self, record: Record) -> Any:
        cells = [cell_text(cell) for cell in self.layout.cells(record)]
        self.altered += any(map(_NOT_XML.search, cells))
        sides = (self.layout.src, self.layout.tgt)
        unit = etree.Element("tu")
        for place, (name, cell) in enumerate(zip(self.layout.names, cells, strict=True)):
            if cell and place not in sides:
                unit.append(_prop(name, cell))
        for place, declared, usual in zip(sides, record.languages, self.layout.languages, strict=True):
            language = language_named(declared)
            variant = etree.SubElement(
                unit, "tuv", {_XML_LANG: _held(language.short_code if language else declared or usual)}
            )
            etree.SubElement(variant, "seg").text = _held(cells[place])
        return unit


def _prop(name: str, text: str) -> Any:
    prop = etree.Element(
        "prop", type=_held(name.removeprefix(_PROP) if name.startswith(_PROP) else _JODI_PROP + name)
    )
    prop.text = _held(text)
    return prop


def _held(text: str) -> str:
    return _NOT_XML.sub(" ", encodable(text))
