"""The recipe keys of translation."""

from jodi.tasks.recipe import Text, TextRecipe, key


class TranslationRecipe(TextRecipe):
    source_language: Text | None = key(None, "the language to translate from (default: Hinglish, or src's)")
    target_language: Text | None = key(None, "the language to translate into")
    generation_num_beams: int = key(4, "width of a translator's beam search", ge=1, le=32)
