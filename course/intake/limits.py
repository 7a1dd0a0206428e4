"""How much is accepted. Each limit is well above real work; docs/submissions.md lists them."""

MB = 1_000_000

NOTEBOOK_BYTES = 200 * MB
NOTEBOOK_CELLS = 2_000
NOTEBOOK_CODE_CHARACTERS = 5_000_000

SUBMISSION_BYTES = 1_000 * MB  # One student's files, with their ZIPs unpacked.
SUBMISSION_NOTEBOOKS = 100
ZIP_DEPTH = 3
OWN_FILES_BYTES = 100 * MB  # What their code gets of the files beside their notebook.
OWN_FILES = 1_000

ARCHIVE_BYTES = 10_000 * MB  # A class's download, unpacked.
ARCHIVE_FILES = 100_000
