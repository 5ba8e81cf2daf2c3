"""The cost over a plane of two parameters: which plane, how much of it, and its contours."""
