"""The same as `jodi publish`."""

import sys

from jodi.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["publish", *sys.argv[1:]]))
