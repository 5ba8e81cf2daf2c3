"""The two outputs of the same marks: fast frames, and a matplotlib figure."""
