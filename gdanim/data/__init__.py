"""Tables and arrays in, columns of numbers out."""

from gdanim.data.iterates import MAX_STEPS, Iterates, read_iterates
from gdanim.data.parameters import parameter_order
from gdanim.data.reading import Reading
from gdanim.data.rows import read_table, read_values

__all__ = ["MAX_STEPS", "Iterates", "Reading", "parameter_order", "read_iterates", "read_table", "read_values"]
