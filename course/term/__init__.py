"""What the teacher decides over a term, for the commands and for the desk."""
