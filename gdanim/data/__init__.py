"""Tables and arrays in, columns of numbers out.

A table is opened (`sources`, by way of `formats` and `layout`), x and y are chosen (`keys`, `choice`), their cells
become numbers (`variables`, by way of `parsing` and `classes`), and the complete rows are kept (`rows`, `totals`).
What one cell holds is for `cells`, `numerals` and `dates` to say.
All that loads only once there is a table to read.
"""
