"""What every stage shares: the course folder, its units and cells, notes and errors."""
