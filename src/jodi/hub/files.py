"""The files of a run that may be published."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jodi.errors import JodiError

# A list of what may go, so that nothing else that lands in the folder does.
_ALLOWED = (
    "config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json",
    "added_tokens.json", "vocab.txt", "vocab.json", "merges.txt", "sentencepiece.bpe.model", "spiece.model",
    "generation_config.json",
)  # fmt: skip
_REQUIRED = _ALLOWED[:4]
# Loading leaves its arguments in these files, and so do the machines that a base model was made on.
_SETTINGS = ("config.json", "tokenizer_config.json", "generation_config.json")
_PRIVATE_KEY = re.compile(r".*(name_or_path|_file|_dir|_path)|token|use_auth_token|is_local|local_files_only")


def publishable_files(folder: Path, extra: Sequence[str]) -> dict[str, Path | bytes]:
    for name in (*_REQUIRED, *extra):
        if not (folder / name).is_file():
            raise JodiError(f"{folder} has lost its {name}. Restore the file, or train the run again.")
    return {
        name: _without_private_keys(folder / name) if name in _SETTINGS else folder / name
        for name in (*_ALLOWED, *extra)
        if (folder / name).is_file()
    }


def _without_private_keys(path: Path) -> bytes:
    def cleaned(settings: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in settings.items() if not _PRIVATE_KEY.fullmatch(key)}

    return json.dumps(
        json.loads(path.read_bytes(), object_hook=cleaned), indent=2, ensure_ascii=False
    ).encode()
