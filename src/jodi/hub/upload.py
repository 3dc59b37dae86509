"""Send what is to be published as one Hub commit, whatever it is."""

import logging
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal, NamedTuple

from huggingface_hub import CommitOperation, CommitOperationAdd, CommitOperationDelete, HfApi
from huggingface_hub.errors import RepositoryNotFoundError

from jodi.errors import JodiError

logger = logging.getLogger(__name__)


class Upload(NamedTuple):
    """`files` lack the card. The commit removes the repository's other files that match the glob `replaces`."""

    repo_type: Literal["model", "dataset"]
    files: dict[str, Path | bytes]
    card: str
    message: str
    replaces: str = ""

    @property
    def with_card(self) -> dict[str, Path | bytes]:
        return self.files | {"README.md": self.card.encode()}


def commit(upload: Upload, repo_id: str, public: bool) -> str:
    """Safe to repeat: the client uploads no file twice, and makes no commit that would change nothing."""
    api, repo_type = HfApi(), upload.repo_type
    try:
        repo = api.repo_info(repo_id, repo_type=repo_type)
    except RepositoryNotFoundError:
        api.create_repo(repo_id, repo_type=repo_type, private=not public, exist_ok=True)
        repo = api.repo_info(repo_id, repo_type=repo_type)
    if not repo.private and not public:
        raise JodiError(
            f"{repo_id} is a public repository, so nothing was sent. Add --public to publish there, "
            "or choose another --repo-id."
        )
    if repo.private and public:
        logger.warning("%s is private and stays so. To open it, use its settings page on the Hub.", repo_id)
    earlier = (file.rfilename for file in getattr(repo, "siblings", None) or ())
    stale = [name for name in earlier if fnmatchcase(name, upload.replaces) and name not in upload.files]
    if stale:
        logger.info("Removing what an earlier publication left: %s.", ", ".join(stale))
    operations: list[CommitOperation] = [
        *(CommitOperationAdd(name, file) for name, file in upload.with_card.items()),
        *map(CommitOperationDelete, stale),
    ]
    return api.create_commit(
        repo_id, operations, repo_type=repo_type, commit_message=upload.message
    ).commit_url
