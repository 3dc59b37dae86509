"""Write rows as TMX. Columns other than the two sentences become `prop` elements."""

import re
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from lxml import etree

from jodi.corpus.layout import added_text, cell_text, encodable
from jodi.corpus.structured import TMX_OWN_PROP, TMX_PROP, XML_LANG
from jodi.corpus.table import Record
from jodi.corpus.text_writers import Writer

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class TmxWriter(Writer):
    def start(self) -> None:
        self._put(
            self.layout.table.preamble
            if self.copy
            else '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4"><header creationtool="jodi" '
            f'creationtoolversion="{version("jodi")}" segtype="sentence" o-tmf="jodi" adminlang="en" '
            f'srclang="{self.layout.languages[0]}" datatype="plaintext"/><body>\n'
        )

    def write(self, record: Record, values: Sequence[Any] = ()) -> None:
        if self.copy and not values:
            self._put(record.raw)
            return
        unit = etree.fromstring(record.raw) if self.copy else self._composed(record)
        # The standard puts properties before the sentences.
        first = unit.find("{*}tuv")
        start = len(unit) if first is None else unit.index(first)
        for place, (column, value) in enumerate(zip(self.added, values, strict=True), start):
            unit.insert(place, _prop(column.name, added_text(value)))
        self._put(etree.tostring(unit, encoding="unicode") + "\n")

    def finish(self) -> None:
        self._put("</body></tmx>\n")

    def _composed(self, record: Record) -> Any:
        cells = [cell_text(cell) for cell in self.layout.cells(record)]
        self.altered += any(map(_NOT_XML.search, cells))
        sides = (self.layout.src, self.layout.tgt)
        unit = etree.Element("tu")
        for place, (name, cell) in enumerate(zip(self.layout.names, cells, strict=True)):
            if cell and place not in sides:
                unit.append(_prop(name, cell))
        for place, language in zip(sides, self.layout.languages, strict=True):
            variant = etree.SubElement(unit, "tuv", {XML_LANG: language})
            etree.SubElement(variant, "seg").text = _held(cells[place])
        return unit


def _prop(name: str, text: str) -> Any:
    kind = name.removeprefix(TMX_PROP) if name.startswith(TMX_PROP) else TMX_OWN_PROP + name
    prop = etree.Element("prop", type=_held(kind))
    prop.text = _held(text)
    return prop


def _held(text: str) -> str:
    return _NOT_XML.sub(" ", encodable(text))
