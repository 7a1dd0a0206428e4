"""The record of the term, and the one function that turns it into marks."""
