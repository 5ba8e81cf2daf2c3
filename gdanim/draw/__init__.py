"""From a recording to pictures. Importing this package, `style` or `panels` does not import matplotlib."""
