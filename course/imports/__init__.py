"""Each file that the teacher brings is first a plan, with no effect, and then one transaction."""
