"""`jodi publish`: a run's model, tokenizer and card as one Hub commit."""

import logging
import time
from pathlib import Path
from typing import NamedTuple

import httpx2
from huggingface_hub import CommitOperationAdd, HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, RepositoryNotFoundError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from jodi.errors import JodiError
from jodi.hub.card import model_card
from jodi.hub.files import publishable_files
from jodi.runs.run import load_model

logger = logging.getLogger(__name__)

RETRY_WAITS = (1, 3, 10)
_LONGEST_WAIT = 120
_LOG_IN = (
    "Make a token with write access at https://huggingface.co/settings/tokens, "
    "then run `hf auth login` or set HF_TOKEN."
)


class Publication(NamedTuple):
    """`files` gives each file's size in bytes. `url` is the commit's, and None after a dry run."""

    files: dict[str, int]
    card: str
    url: str | None


def publish(run: str | Path, repo_id: str, *, public: bool = False, dry_run: bool = False) -> Publication:
    try:
        validate_repo_id(repo_id)
        _, _ = repo_id.split("/")
    except (HFValidationError, ValueError):
        raise JodiError(
            f"--repo-id is {repo_id!r}. Give USER/NAME, in letters, digits, '-', '_' and '.'."
        ) from None
    found = load_model(run)
    if found.record is None:
        raise JodiError(f"{run} is not a run folder. The model card is written from a run's run.json.")
    card = model_card(found.task, found.record, repo_id)
    files = publishable_files(Path(found.model), found.task.extra_files) | {"README.md": card.encode()}
    sizes = {
        name: len(file) if isinstance(file, bytes) else file.stat().st_size for name, file in files.items()
    }
    if dry_run:
        return Publication(sizes, card, None)
    if get_token() is None:
        raise JodiError(f"Publishing needs a Hugging Face token. {_LOG_IN}")

    waits = iter(RETRY_WAITS)
    while True:
        try:
            return Publication(sizes, card, _commit(repo_id, files, public))
        except (httpx2.HTTPError, RuntimeError) as error:
            # The client reports a failed upload of a large file as a RuntimeError with the real cause behind it.
            cause = error.__cause__ if isinstance(error, RuntimeError) else error
            if not isinstance(cause, httpx2.HTTPError):
                raise
            time.sleep(_wait_or_give_up(cause, repo_id, next(waits, None)))


def _commit(repo_id: str, files: dict[str, Path | bytes], public: bool) -> str:
    """Safe to repeat: the client uploads no file twice, and makes no commit that would change nothing."""
    api = HfApi()
    try:
        private = api.model_info(repo_id).private
    except RepositoryNotFoundError:
        api.create_repo(repo_id, private=not public, exist_ok=True)
        private = api.model_info(repo_id).private
    if not private and not public:
        raise JodiError(
            f"{repo_id} is a public repository, so nothing was sent. Add --public to publish there, "
            "or choose another --repo-id."
        )
    if private and public:
        logger.warning("%s is private and stays so. To open it, use its settings page on the Hub.", repo_id)
    operations = [CommitOperationAdd(name, file) for name, file in files.items()]
    return api.create_commit(
        repo_id, operations, commit_message="Publish a model trained with Jodi"
    ).commit_url


def _wait_or_give_up(error: Exception, repo_id: str, wait: float | None) -> float:
    response = error.response if isinstance(error, HfHubHTTPError | httpx2.HTTPStatusError) else None
    status = None if response is None else response.status_code
    if status == 401:
        raise JodiError(f"The Hub did not accept your token (401). {_LOG_IN}") from None
    if status == 403:
        raise JodiError(
            f"Your token may not write to {repo_id} (403). Check that {repo_id.partition('/')[0]} is your user or "
            f"organisation, and that it has storage left. {_LOG_IN}"
        ) from None
    if status is not None and status < 500 and status != 429:
        raise JodiError(
            f"The Hub refused the commit ({status}): {getattr(error, 'server_message', '') or error}"
        ) from None
    trouble = {None: "The connection to the Hub failed", 429: "The Hub is limiting your requests (429)"}
    message = trouble.get(status, f"The Hub is in trouble ({status})")
    asked = "" if response is None else response.headers.get("Retry-After", "")
    wait = int(asked) if wait is not None and asked.isdecimal() else wait
    if wait is None or wait > _LONGEST_WAIT:
        raise JodiError(
            f"{message}. Run the same command again later: a commit is made whole or not at all."
        ) from None
    logger.info("%s. Trying again in %d s.", message, wait)
    return wait
