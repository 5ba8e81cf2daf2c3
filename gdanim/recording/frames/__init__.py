"""Frame data: a recording as JSON or CSV, and as a baseline to check later recordings against."""
