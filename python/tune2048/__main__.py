"""The `tune2048` command."""

import os
import signal
import sys

from . import _native


def main() -> int:
    # The command handles Ctrl-C itself, and --cluster is to use the Python that it was installed for.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.environ.setdefault("TUNE2048_PYTHON", sys.executable)
    return _native.main(["tune2048", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
