"""What one submission may use. docs/confinement.md states these figures."""

MB = 2**20

MEMORY = 2048 * MB  # Resident, over all its processes.
PROCESSES = 32
THREADS = 512
FILE_SIZE = 256 * MB
DISK = 1024 * MB
FILES = 10_000

CELL_TEXT = 100_000  # Characters printed.
CELL_OUTPUTS = 200
OUTPUT_SIZE = 4 * MB  # One figure or table.
NOTEBOOK_OUTPUT = 20 * MB

LOST_CELLS = 20  # Timeouts and crashes, after which the rest is left to the teacher.
