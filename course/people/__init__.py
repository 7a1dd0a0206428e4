"""Who is who: names, ids across units, and the gradebook's roster."""
