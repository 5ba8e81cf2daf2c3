"""The steps: the one loop, the optimizers and the schedules."""
