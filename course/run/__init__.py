"""Runs rebuilt notebooks in confined processes, and says which tests passed.

There is a folder for each process: `host`, `parent`, `kernel` and `judge`. This file imports
nothing, since kernels load it and would wait over a second for nbformat.
"""
