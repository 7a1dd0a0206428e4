"""A teacher's units and what is in a notebook: masters, cells, rubrics and code."""
