"""`jodi publish`."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="a finished run folder")
    parser.add_argument("--repo-id", required=True, metavar="USER/NAME", help="the Hub repository")
    parser.add_argument("--public", action="store_true", help="create a public repository, or push to one")
    parser.add_argument(
        "--dry-run", action="store_true", help="show the files and the card, and send nothing"
    )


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
