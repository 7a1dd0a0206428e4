"""The process that starts, polices and ends the kernels and the judges."""
