"""A reader for each kind of file, and for the objects of Python."""
