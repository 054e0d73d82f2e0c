"""`python -m desktop_app`, which is how an installed Voxlens opens the window."""

import sys

from desktop_app.main import main

if __name__ == "__main__":
    sys.exit(main())
