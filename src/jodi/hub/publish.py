"""`jodi publish`: a run's model, tokenizer and card as one Hub commit."""

import logging
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import CommitOperationAdd, HfApi, get_token
from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from jodi.errors import JodiError
from jodi.hub.card import model_card
from jodi.hub.files import publishable_files
from jodi.hub.retries import LOG_IN, with_retries
from jodi.runs.run import load_model
from jodi.runtime.model_files import forget_commits

logger = logging.getLogger(__name__)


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
        raise JodiError(f"Publishing needs a Hugging Face token. {LOG_IN}")

    url = with_retries(lambda: _commit(repo_id, files, public), repo_id)
    forget_commits()
    return Publication(sizes, card, url)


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
