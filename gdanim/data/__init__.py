"""Tables and arrays in, columns of numbers out."""

from gdanim.data.iterates import MAX_STEPS, Iterates, parameter_order, read_iterates
from gdanim.data.reading import Reading
from gdanim.data.rows import read_table, read_values

__all__ = ["Reading", "read_iterates", "read_table", "read_values"]
