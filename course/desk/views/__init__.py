"""One module for each part of the desk. A view takes a visit and the parts of its address."""
