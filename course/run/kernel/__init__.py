"""What runs inside a kernel, in the same process as student code."""
