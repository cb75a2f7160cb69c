"""The `okonomi` command, which `python -m okonomi` runs too."""

import signal
import sys

from . import _native


def main() -> int:
    # Python would only note a Ctrl-C, and act on it once the command had returned.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
