from functools import cache

import matplotlib
from nbgrader import api

matplotlib.use("agg")  # On a desktop, pyplot would open windows.
# For every new gradebook, nbgrader starts a process to learn the same version.
api.get_alembic_version = cache(api.get_alembic_version)
