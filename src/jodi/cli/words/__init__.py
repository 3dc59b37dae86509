"""`jodi words`, which has commands of its own."""

COMMANDS = {
    "train": "Train fastText word vectors on text.",
    "align": "Map two languages' word vectors into one space.",
    "translate": "List each word's best translations.",
    "evaluate": "Measure a space or a lexicon against a dictionary.",
    "extract": "Build a scored lexicon from sentence pairs.",
}
