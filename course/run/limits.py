"""What one submission may use. docs/confinement.md states these figures."""

MIB = 2**20

MEMORY = 2048 * MIB  # Resident, over all its processes.
PROCESSES = 32
THREADS = 512
FILE_SIZE = 256 * MIB
DISK = 1024 * MIB
FILES = 10_000

CELL_TEXT = 100_000  # Characters printed.
CELL_OUTPUTS = 200
OUTPUT_SIZE = 4 * MIB  # One figure or table.
NOTEBOOK_OUTPUT = 20 * MIB
MESSAGE = 64 * MIB  # One reply to the judge, or the results of one lesson cell.

SEARCH_TIME = 30.0  # Seconds, to find one check's line. Its own limit, in steps, comes far sooner.
LOST_CELLS = 20  # Timeouts and crashes, after which the rest is left to the teacher.
