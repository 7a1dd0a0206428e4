"""What every stage stands on: the course folder, its settings, messages and files."""
