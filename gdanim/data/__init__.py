"""Tables and arrays in, columns of numbers out.

A table is opened (`sources`, by way of `formats` and `layout`), x and y are chosen (`keys`, `choice`), their cells
become numbers (`variables`, by way of `parsing` and `classes`), and the complete rows are kept (`rows`, `totals`).
"""

from gdanim.data.choice import Wish
from gdanim.data.inputs import read_files, read_table, read_values
from gdanim.data.iterates import MAX_STEPS, Iterates, read_iterates
from gdanim.data.parameters import parameter_order
from gdanim.data.reading import Reading

__all__ = [
    "MAX_STEPS",
    "Iterates",
    "Reading",
    "Wish",
    "parameter_order",
    "read_files",
    "read_iterates",
    "read_table",
    "read_values",
]
