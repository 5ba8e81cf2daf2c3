"""Gradient descent as numbers: problems, optimizers, the one loop and its recording. Knows no pictures."""
