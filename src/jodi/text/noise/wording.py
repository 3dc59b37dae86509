"""Edits that put one wrong word in: another name, an unrelated word or an opposite."""

from jodi.text.names import find_capitalised, match_names
from jodi.text.noise.sentence import Edit, Sentence
from jodi.text.sounds import sound_similarity
from jodi.text.words import Word, fold, is_latin

_CLEARLY_DIFFERENT_SOUND = 0.6


def swap_name(edit: Edit) -> str | None:
    """Replace a name with one of the donor's."""
    return _swap(edit, name_words(edit.target, edit.partner), name_words(edit.donor, edit.donor_partner))


def swap_word(edit: Edit) -> str | None:
    """Replace a content word with one of the donor's."""
    return _swap(edit, content_words(edit.target), content_words(edit.donor))


def swap_opposite(edit: Edit) -> str | None:
    """Replace a word with one that contrasts with it: its opposite, or another day, month or colour."""
    target = edit.target
    present = {word.folded for word in target.words}
    choices = {
        index: others
        for index, word in enumerate(target.words)
        if (others := [other for other in edit.contrasts.get(word.folded, ()) if fold(other) not in present])
    }
    if not choices:
        return None
    # Long words are the rarer ones, which a plain draw would seldom reach.
    (index,) = edit.rng.choices(list(choices), [len(target.words[index].text) ** 2 for index in choices])
    other = edit.rng.choice(choices[index])
    return target.replace(index, index + 1, other.title() if target.words[index].text.istitle() else other)


def _swap(edit: Edit, places: list[int], lent: list[int]) -> str | None:
    new = (
        unlike_words([edit.donor.words[index] for index in lent], edit.target, edit.partner) if places else []
    )
    if not new:
        return None
    index = edit.rng.choice(places)
    return edit.target.replace(index, index + 1, edit.rng.choice(new).text)


def unlike_words(offered: list[Word], first: Sentence, second: Sentence) -> list[Word]:
    """Return the offered words that are not another spelling of something that the pair says."""
    closest = sound_similarity(offered, first.words + second.words).max(axis=1)
    return [word for word, score in zip(offered, closest, strict=True) if score < _CLEARLY_DIFFERENT_SOUND]


def name_words(sentence: Sentence, partner: Sentence) -> list[int]:
    """Return the indices of the names in either side of a pair."""
    if not sentence.is_english:
        return sorted({index for _, index in match_names(partner.words, sentence.words)})
    spelled_opposite = {index for index, _ in match_names(sentence.words, partner.words)}
    return sorted(spelled_opposite.union(find_capitalised(sentence.text, sentence.words)))


def content_words(sentence: Sentence) -> list[int]:
    """Return the indices of the longer ordinary words."""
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
