"""Whatever the standard library writes, the reader gives back."""

import csv
import io
import json
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from hypothesis import given, settings
from hypothesis import strategies as st

from jodi.corpus.pairs import read_pairs

Pairs = list[tuple[str, str]]
seeded = settings(max_examples=120, derandomize=True, deadline=None, database=None)


def pairs_with(marks: str) -> st.SearchStrategy[Pairs]:
    def side(word: str) -> st.SearchStrategy[str]:
        around = st.text(marks + " ,;|\\'<&", max_size=4)
        return st.tuples(around, st.just(word), around).map("".join).map(str.strip)

    return st.lists(st.tuples(side("tea"), side("चाय")), min_size=1, max_size=6)


def read_back(name: str, text: str) -> Pairs:
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(text.encode())
        return [(pair.src, pair.tgt) for pair in read_pairs([path])]


@seeded
@given(pairs_with('"\r'), st.sampled_from(["", "src\ttgt\n", "\ufeff"]), st.sampled_from(["\n", "\r\n"]))
def test_plain_tsv(pairs: Pairs, top: str, ending: str) -> None:
    # A file in which every quotation mark could be a spreadsheet's is ambiguous. This row settles it.
    pairs = [*pairs, ('He said "no"', "नहीं")]
    assert read_back("a.tsv", top + "".join("\t".join(pair) + ending for pair in pairs)) == pairs


@seeded
@given(
    # A cell with both a tab and a line break cannot be told from two plain rows.
    pairs_with('"\n') | pairs_with('"\t'),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_spreadsheet_files(pairs: Pairs, delimiter: str, quoting: int) -> None:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([("src", "tgt"), *pairs])
    assert read_back("a.tsv" if delimiter == "\t" else "a.csv", text.getvalue()) == pairs


@seeded
@given(pairs_with('"\n\r\t\u2028{}'), st.booleans())
def test_json_lines(pairs: Pairs, escaped: bool) -> None:
    lines = [json.dumps({"en": english, "hi": hindi}, ensure_ascii=escaped) for english, hindi in pairs]
    assert read_back("a.jsonl", "\n".join(lines)) == pairs


@seeded
@given(pairs_with('"\n\t>'))
def test_tmx(pairs: Pairs) -> None:
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="hi"><seg>{}</seg></tuv></tu>'
    units = "".join(unit.format(*map(escape, pair)) for pair in pairs)
    assert read_back("a.tmx", f"<tmx><body>{units}</body></tmx>") == pairs
