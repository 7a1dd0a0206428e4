import sys
from contextlib import redirect_stderr, suppress

import matplotlib

matplotlib.use("agg")  # On a desktop, pyplot would open windows.

# Keras's logger keeps the stderr that it first sees, and closes it when a command sets up logging,
# unless it is the real one. Closing pytest's would fail every later test.
with suppress(ImportError), redirect_stderr(sys.__stderr__):
    import absl.logging  # noqa: F401
