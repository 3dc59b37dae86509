"""Find a model's files, in a folder or on the Hub, without importing torch or transformers.

A Hub model is `USER/NAME` or `USER/NAME@REVISION`. A process asks the Hub once which commit that is, and takes the
cached commit if it gets no answer. A full commit hash needs no request at all once its files are cached.
"""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from huggingface_hub import constants
from huggingface_hub.errors import (
    CachedRepoTreeNotFoundError,
    HfHubHTTPError,
    LocalEntryNotFoundError,
    OfflineModeIsEnabled,
    RemoteEntryNotFoundError,
)
from safetensors import SafetensorError
from tokenizers import Tokenizer

from jodi.errors import JodiError
from jodi.files import fingerprint_files

logger = logging.getLogger(__name__)

_CONFIG, _WEIGHTS, _SHARD_INDEX = "config.json", "model.safetensors", "model.safetensors.index.json"
_CONVERSION_BOT = "SFconvertbot"
_UNREACHABLE = (httpx2.TransportError, OfflineModeIsEnabled)
_ANNOUNCED_BYTES = 20_000_000
_NAME = r"\w(?:[\w.-]{0,94}\w)?"
_HUB_ID = re.compile(rf"(?!.*(--|\.\.)){_NAME}/{_NAME}(?<!\.git)(@[\w./-]+)?", re.ASCII)


def is_hub_id(name: str) -> bool:
    """`USER/NAME` by the Hub's rules, perhaps with `@REVISION`."""
    return _HUB_ID.fullmatch(name) is not None


def is_hub_model(name: str) -> bool:
    """Anything that looks like a path is one, so a mistyped folder is never sent to the Hub."""
    user = name.partition("/")[0]
    return is_hub_id(name) and user != "runs" and not Path(user).is_dir()


def find_file(name: str, filename: str, *, is_decisive: bool = False) -> Path | None:
    """One of a model's files, downloaded if need be.

    Offline, a file that was never cached counts as absent. For one whose absence would change the results, that is
    an error, unless the cache knows that the model has no such file.
    """
    if Path(name).is_dir():
        return Path(name, filename) if Path(name, filename).is_file() else None
    with explaining(name):
        return _hub_file(*hub_commit(name), filename, is_decisive)


def read_config(name: str) -> dict[str, Any]:
    with explaining(name):
        if (file := find_file(name, _CONFIG, is_decisive=True)) is None:
            raise FileNotFoundError(f"it has no {_CONFIG}.")
        return json.loads(file.read_bytes())


def weight_files(name: str) -> list[Path]:
    """The safetensors files, which lie in one folder."""
    read_config(name)
    with explaining(name):
        files = _weights_of(name)
        if not files and not Path(name).is_dir() and (converted := _converted_copy(name)):
            files = _weights_of(converted)
    if not files:
        raise JodiError(
            f"{name} has no safetensors weights, and Jodi loads no pickle. If you trust the model, load it with "
            "transformers, save it and its tokenizer with save_pretrained(DIR), and pass --model DIR."
        )
    return files


def load_plain_tokenizer(name: str) -> Any:
    """The model's `tokenizers.Tokenizer`, with neither padding nor truncation."""
    tokenizer: Any
    if file := find_file(name, "tokenizer.json"):
        try:
            tokenizer = Tokenizer.from_file(str(file))
        except Exception as error:  # The library raises nothing more specific.
            raise JodiError(
                f"Cannot load the model {name}: its tokenizer.json is damaged ({error})."
            ) from error
    else:
        # Only transformers can build one from a bare vocabulary.
        from jodi.runtime.pretrained import load_tokenizer

        tokenizer = getattr(load_tokenizer(name), "backend_tokenizer", None)
        if tokenizer is None:
            raise JodiError(f"{name} has no tokenizer.json, which Jodi needs. Use another encoder.")
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def model_fingerprint(name: str) -> str:
    """Changes with the model: a hash of a folder's files, or the commit of a Hub model."""
    if Path(name).is_dir():
        files = sorted(path for path in Path(name).iterdir() if path.suffix in {".json", ".safetensors"})
        return fingerprint_files(files)
    with explaining(name):
        return hub_commit(name)[1]


def hub_commit(name: str) -> tuple[str, str]:
    """The repository of a Hub model, and the commit that this process uses."""
    repo, _, revision = name.partition("@")
    if re.fullmatch("[0-9a-f]{40}", revision):
        return repo, revision
    return repo, _commit_of(repo, revision or "main", constants.HF_HUB_CACHE)


def hub_failure(repo: str) -> Exception | None:
    """What went wrong when this process first asked the Hub for the repository."""
    answer = _ask_for_commit(repo, "main", constants.HF_HUB_CACHE)
    return answer if isinstance(answer, Exception) else None


def forget_commits() -> None:
    """Ask the Hub again from now on, as after publishing."""
    _ask_for_commit.cache_clear()
    _commit_of.cache_clear()


@contextmanager
def explaining(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, SafetensorError, httpx2.HTTPError) as error:
        # The user may log in, or the network come back, before the next try in the same process.
        _ask_for_commit.cache_clear()
        cause = (error.__cause__ or error) if isinstance(error, LocalEntryNotFoundError) else error
        status = cause.response.status_code if isinstance(cause, HfHubHTTPError) else 0
        if status == 429 or status >= 500:
            trouble = "is limiting your requests" if status == 429 else "is in trouble"
            message = f"the Hub {trouble} ({status}). Try again in a few minutes."
        elif isinstance(cause, _UNREACHABLE):
            message = (
                "it is no folder here, it is not all in the Hugging Face cache, and the Hub cannot be reached. "
                "Run the command once with a network, or give a folder that holds the model."
            )
        else:
            first_line, _, _ = str(cause).strip().partition("\n")
            message = (
                f"{first_line}\nGive a Hub id or a folder with config.json, model.safetensors and a tokenizer. "
                "A private or gated model needs `hf auth login`."
            )
        raise JodiError(f"Cannot load the model {name}: {message}") from error


@cache
def _ask_for_commit(repo: str, revision: str, cache_folder: str) -> str | Exception:
    """One request with no retries, so that a machine without a network is not kept waiting."""
    try:
        url = hub.hf_hub_url(repo, _CONFIG, revision=revision)
        return str(hub.get_hf_file_metadata(url).commit_hash)
    except (OSError, httpx2.HTTPError) as error:
        return error


@cache
def _commit_of(repo: str, revision: str, cache_folder: str) -> str:
    answer = _ask_for_commit(repo, revision, cache_folder)
    config = hub.try_to_load_from_cache(repo, _CONFIG, revision=revision)
    if isinstance(config, str) and (isinstance(answer, Exception) or answer == Path(config).parent.name):
        return Path(config).parent.name
    if isinstance(answer, _UNREACHABLE):
        raise answer
    if isinstance(answer, Exception):
        # The download retries. If it gets through, the failure is over.
        _ask_for_commit.cache_clear()
    # This also records the revision's commit in the cache, for use offline.
    return Path(hub.hf_hub_download(repo, _CONFIG, revision=revision)).parent.name


def _hub_file(repo: str, commit: str, filename: str, is_decisive: bool) -> Path | None:
    cached = hub.try_to_load_from_cache(repo, filename, revision=commit)
    if cached is not None:
        # Anything but a path records that the Hub has no such file.
        return Path(cached) if isinstance(cached, str) else None
    if isinstance(failure := hub_failure(repo), _UNREACHABLE):
        if is_decisive and _may_have(repo, commit, filename):
            raise failure
        return None
    try:
        size = hub.hf_hub_download(repo, filename, revision=commit, dry_run=True).file_size
        if size and size >= _ANNOUNCED_BYTES:
            logger.info("Downloading %s of %s (%s MB), once.", filename, repo, f"{size / 1e6:,.0f}")
        return Path(hub.hf_hub_download(repo, filename, revision=commit))
    except RemoteEntryNotFoundError:
        return None
    except RuntimeError as error:
        # The Xet client's name for a transfer that went wrong.
        raise OSError(f"the download of {filename} failed: {error}") from error


def _may_have(repo: str, commit: str, filename: str) -> bool:
    """`hf download` leaves a list of the model's files in the cache."""
    try:
        return any(file.path == filename for file in hub.get_cached_repo_tree(repo, revision=commit))
    except CachedRepoTreeNotFoundError:
        return True


def _weights_of(name: str) -> list[Path]:
    if whole := find_file(name, _WEIGHTS):
        return [whole]
    index = find_file(name, _SHARD_INDEX)
    shards = sorted(set(json.loads(index.read_bytes())["weight_map"].values())) if index else []
    files = [file for shard in shards if (file := find_file(name, shard))]
    if len(files) < len(shards):
        raise FileNotFoundError(f"only {len(files)} of its {len(shards)} weight files were found.")
    return files


def _converted_copy(name: str) -> str | None:
    """The open pull request in which the Hub's own bot has converted a model that was saved as a pickle."""
    repo, _ = hub_commit(name)
    try:
        if isinstance(failure := hub_failure(repo), _UNREACHABLE):
            raise failure
        requests = hub.HfApi().get_repo_discussions(repo, author=_CONVERSION_BOT, discussion_status="open")
        for request in requests:
            if (request.author, request.status) == (_CONVERSION_BOT, "open") and request.git_reference:
                return f"{repo}@{request.git_reference}"
        return None
    except (OSError, httpx2.HTTPError) as error:
        references = Path(constants.HF_HUB_CACHE, f"models--{repo.replace('/', '--')}", "refs/refs/pr")
        for reference in sorted(references.glob("*"), key=lambda path: -path.stat().st_mtime):
            if _weights_of(copy := f"{repo}@{reference.read_text()}"):
                return copy
        # A mirror has no discussions, and says so with a 404.
        if isinstance(error, HfHubHTTPError) and error.response.status_code in {403, 404}:
            return None
        raise
