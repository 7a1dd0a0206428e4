"""The process that runs a student's code. Nothing that it says is trusted."""
