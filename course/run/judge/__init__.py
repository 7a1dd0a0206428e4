"""The process that runs the checks written with `helpers.comprobar`. It runs no student's code."""
