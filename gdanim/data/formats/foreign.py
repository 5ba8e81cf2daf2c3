"""Formats that gdanim knows but does not read, and how to convert each."""

import re
from typing import NamedTuple

from gdanim.errors import SceneError


class Foreign(NamedTuple):
    name: str
    advice: str  # {} stands for the file
    signature: bytes = b""  # a pattern for its first bytes
    suffixes: tuple[str, ...] = ()  # only those that no table of text has


def _pandas(call: str, lead: str = "Convert it") -> str:
    return f'{lead} in Python: import pandas; pandas.{call}.to_csv("table.csv", index=False)'


_UNPACK = "Unpack it, and give the CSV or .xlsx file in it."
_COPY = "Copy its table into a spreadsheet, and save that as CSV."
_MATLAB = 'Convert it in MATLAB or Octave, with your own names for X and y: load({}); csvwrite("table.csv", [X y])'
_PICKLE = _pandas("read_pickle({})", "If you trust it, convert it")
_TORCH = 'Convert a tensor in Python: import numpy, torch; numpy.savetxt("table.csv", torch.load({}), delimiter=",")'
_SQLITE = 'Export one of its tables: sqlite3 -header -csv {} "SELECT * FROM name" > table.csv'
_BOM = rb"(?:\xef\xbb\xbf)?"

FOREIGN = (
    Foreign("a Parquet file", _pandas("read_parquet({})"), rb"PAR1[\0\x15]", (".parquet",)),
    Foreign("a Feather or Arrow file", _pandas("read_feather({})"), rb"ARROW1\0|FEA1\0", (".feather", ".arrow")),
    Foreign("a MATLAB file", _MATLAB, rb"MATLAB \d\.\d MAT"),
    Foreign("an HDF5 file", _pandas("read_hdf({})"), rb"\x89HDF", (".h5", ".hdf5")),
    Foreign("a pickle", _PICKLE, rb"\x80[\x02-\x05]", (".pkl", ".pickle", ".joblib")),
    Foreign("a PyTorch file", _TORCH, suffixes=(".pt", ".pth")),
    Foreign("an SQLite database", _SQLITE, rb"SQLite format 3\0"),
    Foreign("an R data file", 'Convert it in R: write.csv(readRDS({}), "table.csv")', suffixes=(".rds",)),
    Foreign("an R workspace", 'Convert it in R: write.csv(get(load({})), "table.csv")', suffixes=(".rdata", ".rda")),
    Foreign("an SPSS file", _pandas("read_spss({})"), rb"\$FL[23]@", (".sav", ".zsav")),
    Foreign("a Stata file", _pandas("read_stata({})"), rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0"),
    Foreign("a SAS file", _pandas("read_sas({})"), suffixes=(".sas7bdat", ".xpt")),
    Foreign("an HTML page", _pandas("read_html({})[0]"), _BOM + rb"\s*<(?i:!doctype html|html|table)", (".html",)),
    Foreign("an XML file", _pandas("read_xml({})"), _BOM + rb"<\?xml", (".xml",)),
    Foreign("a Numbers file", "In Numbers, choose File > Export To > CSV.", suffixes=(".numbers",)),
    Foreign("a word processor's document", _COPY, suffixes=(".doc", ".docx", ".odt")),
    Foreign("a PDF", _COPY, rb"%PDF-"),
    Foreign("a picture", "Give the numbers as a CSV or .xlsx file.", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a"),
    Foreign("a bzip2, xz or Zstandard archive", _UNPACK, rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd"),
    Foreign("a 7z, RAR or tar archive", _UNPACK, rb"7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar(?:\x0000|  \0)"),
)


def refuse(source: str, suffix: str, data: bytes) -> None:
    for each in FOREIGN:
        if suffix in each.suffixes or (each.signature and re.match(each.signature, data)):
            file = '"' + source.replace("\\", "/") + '"'
            raise SceneError(f"{source} is {each.name}, which gdanim does not read.\n{each.advice.format(file)}")
