"""`python -m jodi`, which is also what `accelerate launch -m jodi` runs."""

import sys

from jodi.cli.main import main

sys.exit(main())
