"""The scorers that come with Jodi, and what to do about any other language."""

from pathlib import Path

from jodi.errors import JodiError
from jodi.languages import Language, find_language

_FOLDER = Path(__file__).parent.parent / "data" / "scorer"
# Gujarati has no scorer of its own: its words are looked up in Devanagari, in the Marathi one.
_FOLDERS = {"hin": "hin", "mar": "mar", "urd": "urd", "guj": "mar"}


def builtin_folder(language: Language) -> Path:
    """Return the folder of the built-in scorer for a language, or refuse the language."""
    if language.code not in _FOLDERS:
        supported = ", ".join(find_language(code).name for code in _FOLDERS)
        raise refusal(f"The built-in scorer judges {supported}. Its encoder knows too little", language)
    return _FOLDER / _FOLDERS[language.code]


def refusal(cause: str, language: Language) -> JodiError:
    """An error that goes on from ``cause`` with the language's name, and gives the way out."""
    name, code = language.name, language.code
    return JodiError(
        f"{cause} {name}, and would throw good pairs away.\n"
        f"Train a model on a few thousand English-{name} pairs that you trust, and use it:\n"
        f"  jodi train --recipe xlmr-hard --data TRUSTED.tsv --output-dir runs/{code}\n"
        f"  jodi filter CORPUS.tsv -o CLEAN.tsv --model runs/{code}\n"
        f"Or fit the scorer to an encoder that knows {name}, which needs no GPU:\n"
        f"  jodi fit TRUSTED.tsv --encoder sentence-transformers/LaBSE -o scorers/{code}\n"
        f"  jodi filter CORPUS.tsv -o CLEAN.tsv --model scorers/{code}\n"
        f"If the corpus is not in {name}, name its language with --language."
    )
