"""The outputs of the same marks: fast frames, the pages of a PDF, and a matplotlib figure."""
