# What cannot be shown on Linux: the trial of confinement and the quick tests, on
# real Windows and macOS.
name: Windows and macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: The trial, which fails unless student code is confined
        run: python scripts/run.py course doctor
      - name: The model answers, in that confinement
        if: ${{ !cancelled() }}
        run: python scripts/run.py course check
      - name: The quick tests
        if: ${{ !cancelled() }}
        run: python scripts/run.py pytest -m "not slow"
