"""`python -m symgum` is the `symgum` command."""

import sys

from symgum.cli.main import main

sys.exit(main())
