"""Edits that put one wrong word in: another name, an unrelated word or an opposite."""

from jodi.text.contrasts import CONTRASTS
from jodi.text.names import find_capitalised, match_names
from jodi.text.noise.sentence import Edit, Sentence
from jodi.text.sounds import sound_similarity
from jodi.text.words import is_latin

_CLEARLY_DIFFERENT_SOUND = 0.6


def swap_name(edit: Edit) -> str | None:
    """Replace a name with one of the donor's."""
    return _swap(edit, _names(edit.target, edit.partner), _names(edit.donor, edit.donor_partner))


def swap_word(edit: Edit) -> str | None:
    """Replace a content word with one of the donor's."""
    return _swap(edit, _content_words(edit.target), _content_words(edit.donor))


def swap_opposite(edit: Edit) -> str | None:
    """Replace an English word with its opposite, or a day, month or colour with another."""
    target = edit.target
    present = target.content()
    choices = [
        (index, other)
        for index, word in enumerate(target.words if target.is_english else ())
        for other in CONTRASTS.get(word.folded, ())
        if other not in present
    ]
    if not choices:
        return None
    index, other = edit.rng.choice(choices)
    return target.replace(index, index + 1, other.title() if target.words[index].text.istitle() else other)


def _swap(edit: Edit, own: list[int], lent: list[int]) -> str | None:
    if not own or not lent:
        return None
    target = edit.target
    # The new word must not be another spelling of something that the pair already says.
    offered = [edit.donor.words[index] for index in lent]
    closest = sound_similarity(offered, target.words + edit.partner.words).max(axis=1)
    new = [word for word, score in zip(offered, closest, strict=True) if score < _CLEARLY_DIFFERENT_SOUND]
    if not new:
        return None
    index = edit.rng.choice(own)
    return target.replace(index, index + 1, edit.rng.choice(new).text)


def _names(sentence: Sentence, partner: Sentence) -> list[int]:
    if not sentence.is_english:
        return sorted({index for _, index in match_names(partner.words, sentence.words)})
    spelled_opposite = {index for index, _ in match_names(sentence.words, partner.words)}
    return sorted(spelled_opposite.union(find_capitalised(sentence.text, sentence.words)))


def _content_words(sentence: Sentence) -> list[int]:
    content = sentence.content()
    return [
        index
        for index, word in enumerate(sentence.words)
        if word.folded in content
        and len(word.folded) >= 4
        and not word.text[0].isupper()
        and not word.text[0].isdigit()
        and is_latin(word.text) == sentence.is_english
    ]
