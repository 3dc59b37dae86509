"""Edits that remove, add or replace a stretch of words."""

from jodi.text.noise.sentence import Edit, Sentence

_ATTEMPTS = 8
_BRACKETS = (("(", ")"), ("[", "]"), ("“", "”"))


def omit(edit: Edit) -> str | None:
    """Drop a quarter to a half of the words: usually in one stretch, sometimes in several."""
    target, rng = edit.target, edit.rng
    if len(target.words) < 5:
        return None
    for _ in range(_ATTEMPTS):
        size = max(2, round(len(target.words) * rng.uniform(0.25, 0.55)))
        stretches = rng.choice((1, 1, 1, max(1, size // 2)))
        shorter = target
        for _ in range(stretches):
            length = size // stretches
            start = rng.randint(0, len(shorter.words) - length)
            shorter = Sentence(shorter.remove(start, start + length), target.language)
        lost = target.content() - shorter.content()
        if len(lost) >= min(2, size - 1) and _imbalance(shorter.text) == _imbalance(target.text):
            return shorter.text
    return None


def add(edit: Edit) -> str | None:
    """Add a stretch of the donor, or all of it, at the end, at the start or inside."""
    target, rng = edit.target, edit.rng
    stretch = _borrow(edit, max(3, round(len(target.words) * rng.uniform(0.25, 1.2))))
    if stretch is None:
        return None
    end = len(target.words)
    return target.insert(rng.choice((end, end, 0, rng.randint(0, end))), stretch)


def splice(edit: Edit) -> str | None:
    """Replace about half of the words with the donor's, as a slipped alignment or a hallucination does."""
    target, rng = edit.target, edit.rng
    if len(target.words) < 6:
        return None
    size = round(len(target.words) * rng.uniform(0.3, 0.6))
    start = rng.choice((0, len(target.words) - size, rng.randint(0, len(target.words) - size)))
    stretch = _borrow(edit, size)
    if stretch is None or any(_imbalance(target.span(start, start + size))):
        return None
    return target.replace(start, start + size, stretch)


def _borrow(edit: Edit, size: int) -> str | None:
    """Return up to ``size`` words of the donor that say something new."""
    donor = edit.donor
    size = min(size, len(donor.words))
    for _ in range(_ATTEMPTS if size >= 2 else 0):
        start = edit.rng.randint(0, len(donor.words) - size)
        stretch = donor.inner_span(start, start + size)
        new = donor.content(start, start + size) - edit.target.content()
        if len(new) >= 2 and not any(_imbalance(stretch)):
            return stretch
    return None


def _imbalance(text: str) -> list[int]:
    return [text.count('"') % 2, *(text.count(left) - text.count(right) for left, right in _BRACKETS)]
