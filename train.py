"""The same as `jodi train`."""

import sys

from jodi.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
