"""The options, in four groups side by side, with their conflicts and the files that hold them."""
