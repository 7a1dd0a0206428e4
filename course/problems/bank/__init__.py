"""The families that come with the course, a file a unit. A teacher may copy any file."""
