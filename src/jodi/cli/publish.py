"""`jodi publish`."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", metavar="INPUT", help="a run folder, a fitted scorer, or a corpus file or folder"
    )
    parser.add_argument(
        "source2", metavar="INPUT2", nargs="?", help="the other side of two line-aligned files"
    )
    parser.add_argument("--repo-id", required=True, metavar="USER/NAME", help="the Hub repository")
    parser.add_argument("--public", action="store_true", help="create a public repository, or push to one")
    parser.add_argument(
        "--dry-run", action="store_true", help="show the files and the card, and send nothing"
    )
    parser.add_argument(
        "--license",
        "--licence",
        metavar="ID",
        help="of a corpus or a scorer, as the Hub names it, such as cc-by-4.0",
    )
    parser.add_argument(
        "--encoder", metavar="USER/NAME", help="the Hub id of a scorer's encoder, if that was local"
    )
    corpus = parser.add_argument_group("for a corpus")
    corpus.add_argument("--record", metavar="FILE", help="what `jodi filter --record` wrote, for the card")
    corpus.add_argument(
        "--language", metavar="NAME[,NAME]", help="the Indic languages, where Jodi cannot tell"
    )
    corpus.add_argument("--src-column", metavar="NAME|N", help="one sentence's column, by name or from 1")
    corpus.add_argument("--tgt-column", metavar="NAME|N", help="the other sentence's column")


def run(args: argparse.Namespace) -> None:
    from jodi.hub.publish import publish

    publication = publish(**vars(args))
    if publication.url:
        print(publication.url)
        return
    print(f"Would commit to {args.repo_id} ({'public' if args.public else 'private'}):")
    for name, size in publication.files.items():
        print(f"{size:>15,} bytes  {name}")
    print(f"\n{publication.card}")
