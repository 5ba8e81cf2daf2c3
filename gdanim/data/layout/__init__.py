"""Where the table stands among the rows of a file: its header, its footer and its direction."""
