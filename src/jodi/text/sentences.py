"""Cut English or Indic text into sentences, each exactly as it was typed but for its white space."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from statistics import median

import regex

from jodi.text.words import folded_set, has_words

_STOP = regex.compile(
    r"""(?:(?:[.!?…।॥|۔؟]|(?<=[\u0900-\u0b7f]\ ?)I(?=\ ?[\u0900-\u0b7f]))\ ?)++
    (?:(?:[”’)\]]|["'](?!\w))\ ?(?<!\ (?=["'])))*+""",
    regex.VERBOSE,
)
_WORD_BEFORE = regex.compile(r"(?r)[\p{L}\p{M}\p{N}]+\Z")
_WORD_AFTER = regex.compile(r"""["'“‘(\[]*([\p{L}\p{N}][\p{L}\p{M}]*)""")
_LIST_ITEM = regex.compile(r"\s*(?:[-*•]|\d+[.)])\s")
# These never end a sentence.
_TITLES = folded_set(
    "mr mrs ms messrs dr prof shri sri smt sh km st mt gen col lt capt maj brig sgt cmdr rev hon sen rep gov "
    "pres supt insp adv pt md mohd vs viz cf approx डॉ डा प्रो श्री पं स्व मो कु सं रु कि मि ले सौ"
)
_BEFORE_A_NUMBER = folded_set(
    "rs re no nos fig figs vol p pp art sec ch ph tel jan feb mar apr jun jul aug sep sept oct nov dec"
)
# These end a sentence only if a typical opening word follows, as initials do.
_ABBREVIATIONS = folded_set(
    "etc inc ltd co corp pvt jr sr bros dept govt univ ave rd al "
    "ए बी सी डी ई एफ जी एच आई जे के एल एम एन ओ पी क्यू आर एस टी यू वी डब्ल्यू एक्स वाई जेड मी पू"
)
_OPENERS = folded_set(
    "the it he she they we i you this that these those there but and however in on at for as if when so "
    "his her their our my its what how why yet now then today"
)
_LAYOUT_LINES = 2000
_FEWEST_SPLIT_LINES = 100
_ALREADY_SPLIT = 0.97


def split_sentences(paragraph: str) -> Iterator[str]:
    text, start = " ".join(paragraph.split()), 0
    for stop in _STOP.finditer(text):
        if _ends_sentence(text, start, stop.start(), stop.end()):
            yield text[start : stop.end()].strip()
            start = stop.end()
    if start < len(text):
        yield text[start:]


def document_sentences(lines: Iterable[str]) -> Iterator[str]:
    """A text that already has one sentence to nearly every line keeps its lines whole."""
    texts = paragraphs(lines)
    head = list(islice(texts, _LAYOUT_LINES))
    single = sum(len(list(islice(split_sentences(text), 2))) == 1 for text in head)
    if len(head) >= _FEWEST_SPLIT_LINES and single >= _ALREADY_SPLIT * len(head):
        return (" ".join(text.split()) for text in chain(head, texts))
    return (sentence for text in chain(head, texts) for sentence in split_sentences(text))


def paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """Each line is a paragraph, unless the text is wrapped to a width."""
    lines = iter(lines)
    head = list(islice(lines, _LAYOUT_LINES))
    full = _least_full_line(head)
    waiting: list[str] = []
    for line in map(str.strip, chain(head, lines)):
        if waiting and (not line or len(waiting[-1]) < full or _LIST_ITEM.match(line)):
            yield " ".join(waiting)
            waiting = []
        if line:
            waiting.append(line)
    if waiting:
        yield " ".join(waiting)


def _least_full_line(lines: list[str]) -> float:
    """In wrapped text, most lines that another follows are nearly as long as the longest, and stop mid-sentence."""
    texts = [line.strip() for line in lines]
    followed = [text for text, following in pairwise(texts) if text and following]
    unfinished = [len(text) for text in followed if text[-1] not in ".!?…।॥|۔؟\"'”’:)"]
    width = max(map(len, texts), default=0)
    if len(unfinished) >= max(2, len(followed) / 2) and median(unfinished) >= max(0.8 * width, 30):
        return 0.6 * width
    return float("inf")


def _ends_sentence(text: str, sentence_start: int, start: int, end: int) -> bool:
    marks, after = text[start:end].strip(), _WORD_AFTER.match(text, end)
    if text[end : end + 1] in (",", ";") or not has_words(
        text[sentence_start : min(start, sentence_start + 200)]
    ):
        return False
    if marks[0] in "।॥|۔I":
        return True
    following = after[1] if after else ""
    is_quoted = marks[-1] in "\"'”’)]"
    if following[:1].islower() and following.isascii() and text[max(start - 1, 0)].isascii():
        return False
    if is_quoted and not following.isascii() and marks[0] != ".":
        return False  # “क्यों?” उसने पूछा।
    if marks[0] in "!?؟":
        return True
    if marks.startswith(("..", "…")):
        return following[:1].isupper()
    before = _WORD_BEFORE.search(text, max(sentence_start, start - 30), start)
    word = before[0] if before else ""
    return _is_full_stop(
        word, following, spaced=text[end - 1] == " ", alone=start - len(word) == sentence_start
    )


def _is_full_stop(word: str, following: str, *, spaced: bool, alone: bool) -> bool:
    (folded,) = folded_set(word) or [""]
    if folded in _TITLES or (alone and word.isdecimal()):
        return False
    if following[:1].isdigit() and (folded in _BEFORE_A_NUMBER or not spaced):
        return False
    if folded in _ABBREVIATIONS or (len(word) == 1 and word.isalpha() and word not in "छ"):
        return spaced and following.lower() in _OPENERS
    # With no space after it, a stop is more often inside an address or a file name.
    return spaced or following.istitle() or not following.isascii() or not following
