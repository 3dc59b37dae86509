"""Repeat an upload while its failure may pass, and explain it when it will not."""

import json
import logging
import re
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import httpx2
from huggingface_hub.errors import BadRequestError, HfHubHTTPError
from huggingface_hub.utils import parse_ratelimit_headers  # type: ignore[attr-defined]

from jodi.errors import JodiError

logger = logging.getLogger(__name__)

T = TypeVar("T")
LOG_IN = (
    "Make a token with write access at https://huggingface.co/settings/tokens, "
    "then run `hf auth login` or set HF_TOKEN."
)
_WAITS = (1, 3, 10)
# The Hub counts requests in windows of five minutes. Three such waits outlast one.
_RATE_LIMIT_WAIT = 101
_LONGEST_WAIT = 600


class _Failure(NamedTuple):
    """`status` is None if there was no answer, and `wait` is how many seconds the Hub asked for."""

    status: int | None
    detail: str = ""
    wait: int | None = None


def with_retries(upload: Callable[[], T], repo_id: str) -> T:
    waits = iter(_WAITS)
    while True:
        try:
            return upload()
        except (httpx2.HTTPError, OSError, RuntimeError, ValueError) as error:
            failure = _failure_of(error)
        trouble, usual_wait = _passing_trouble(failure, repo_id), next(waits, None)
        wait = failure.wait or (_RATE_LIMIT_WAIT if failure.status == 429 else usual_wait or 0)
        if usual_wait is None or wait > _LONGEST_WAIT:
            raise JodiError(
                f"{trouble}. Run the same command again later: a commit is made whole or not at all."
            )
        logger.info("%s. Trying again in %d s.", trouble, wait)
        time.sleep(wait)


def _failure_of(error: BaseException) -> _Failure:
    if isinstance(error, HfHubHTTPError | httpx2.HTTPStatusError):
        response = error.response
        detail = getattr(error, "server_message", "") or str(error)
        return _Failure(response.status_code, detail, _asked_wait(response))
    if isinstance(error, ValueError) and isinstance(error.__cause__, BadRequestError):
        raise JodiError(f"The Hub refused the card, so no file was sent. {error}") from None
    if isinstance(error.__cause__, httpx2.HTTPError):
        return _failure_of(error.__cause__)
    if isinstance(error, json.JSONDecodeError):
        # The client reads some answers before their status, and an error page is not JSON.
        return _Failure(503)
    # Large files go through Xet, whose errors keep the status only in their text.
    if status := re.search(r"HTTP status \w+ error \((\d{3})", str(error)):
        return _Failure(int(status[1]), str(error))
    if isinstance(error, httpx2.HTTPError | ConnectionError | TimeoutError):
        return _Failure(None, str(error))
    raise JodiError(f"The upload failed: {error}") from error


def _asked_wait(response: httpx2.Response) -> int | None:
    limit = parse_ratelimit_headers(response.headers)
    if limit and response.status_code == 429:
        return limit.reset_in_seconds + 1
    seconds = response.headers.get("Retry-After", "")
    return int(seconds) + 1 if seconds.isdecimal() else None


def _passing_trouble(failure: _Failure, repo_id: str) -> str:
    """Raises the error for a failure that waiting cannot mend."""
    status = failure.status
    if status is None:
        return f"The connection to the Hub failed ({failure.detail})"
    if status == 429:
        return "The Hub is limiting your requests (429)"
    if status >= 500 or status == 408:
        return f"The Hub is in trouble ({status})"
    if status == 401:
        raise JodiError(f"The Hub did not accept your token (401). {LOG_IN}")
    if status == 403:
        raise JodiError(
            f"Your token may not write to {repo_id} (403). Check that {repo_id.partition('/')[0]} is your user or "
            f"organisation, and that it has storage left. {LOG_IN}"
        )
    raise JodiError(f"The Hub refused the commit ({status}): {failure.detail}")
