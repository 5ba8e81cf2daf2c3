"""The page and what can be put on it. Lengths are points from its top left; a point is a pixel at 960x540."""
