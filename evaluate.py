"""The same as `jodi evaluate`."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

if __name__ == "__main__":
    from jodi.cli.main import main

    sys.exit(main(["evaluate", *sys.argv[1:]]))
elif __name__ == "evaluate":
    # This file shadows the `evaluate` package for every script beside it, so it hands the import over.
    elsewhere = [entry for entry in sys.path if Path(entry).resolve() != Path(__file__).resolve().parent]
    package = PathFinder.find_spec("evaluate", elsewhere)
    if package is None or package.loader is None:
        raise ModuleNotFoundError("No module named 'evaluate'. Run: pip install -r requirements.txt")
    sys.modules["evaluate"] = module_from_spec(package)
    package.loader.exec_module(sys.modules["evaluate"])
