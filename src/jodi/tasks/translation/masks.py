"""Account names, links and hashtags, which any system translates perfectly by copying."""

import re

_MASK_OR_HASHTAG = re.compile(r"(?<!\w)[@#]\w+|https?://\S+")


def without_masks(text: str) -> str:
    return " ".join(_MASK_OR_HASHTAG.sub(" ", text).split())
