"""People's names: comparing them, and who sent a submission."""
