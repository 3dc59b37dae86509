"""The `jodi` command."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from jodi.errors import JodiError, suggestion

COMMANDS = {
    "train": "Train a pair classifier from a recipe, or resume it.",
    "evaluate": "Compare runs in one report.",
    "publish": "Put a run's model and its card on the Hugging Face Hub.",
    "predict": "Add a run's label to each row.",
    "score": "Add a score, a decision and a reason to each row of a corpus.",
    "filter": "Keep the rows of a corpus that are true translations.",
    "fit": "Fit the built-in scorer to other data, another encoder or another language.",
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="jodi", description="Judge whether an English and an Indic sentence say the same thing."
    )
    parser.add_argument("--version", action="version", version=f"jodi {version('jodi')}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary, add_help=False)
    name = parser.parse_args(argv[:1]).command

    module = import_module(f"jodi.cli.{name}")
    parser = argparse.ArgumentParser(prog=f"jodi {name}", description=COMMANDS[name], allow_abbrev=False)
    module.add_arguments(parser)
    args, unknown = parser.parse_known_intermixed_args(argv[1:])
    _show_messages()
    try:
        if unknown:
            flag = unknown[0].partition("=")[0]
            nearest = getattr(module, "nearest_flag", None) or (lambda flag: suggestion(flag, _flags(parser)))
            raise JodiError(f"Unknown option {flag}.{nearest(flag)} See jodi {name} --help.")
        module.run(args)
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (JodiError, OSError) as error:
        print(f"jodi {name}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"\njodi {name}: interrupted.", file=sys.stderr)
        return 130
    return 0


def _flags(parser: argparse.ArgumentParser) -> list[str]:
    return [flag for action in parser._actions for flag in action.option_strings]


def _show_messages() -> None:
    """Jodi's messages go to standard error, once however many processes run. The libraries' notices do not."""
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("HF_DATASETS_DISABLE_PROGRESS_BARS", "1")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    logger = logging.getLogger("jodi")
    logger.handlers = [logging.StreamHandler(sys.stderr)]
    logger.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
