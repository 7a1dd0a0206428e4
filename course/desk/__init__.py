"""The teacher's desk: Spanish pages over the same functions as the commands."""
