"""One module for each part of the desk. A view takes a request and the parts of its address."""
