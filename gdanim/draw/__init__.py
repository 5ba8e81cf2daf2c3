"""From a recording to frames. Only the modules that draw import matplotlib."""
