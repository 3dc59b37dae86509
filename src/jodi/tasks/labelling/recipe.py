"""The recipe keys of tagging and classification."""

from jodi.tasks.recipe import Text, TextRecipe, free_key, key


class LabellingRecipe(TextRecipe):
    label_column: Text | None = free_key(None, "name or number of the column of labels or tags")
    blend_linear: bool = key(
        False,
        "add a linear model on character n-grams to the encoder, as far as it helps the validation rows",
    )
