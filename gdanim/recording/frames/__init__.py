"""Frame data: a recording as JSON or CSV, and as a baseline to check later recordings against."""

TOLERANCE = 1e-6  # the relative difference from a baseline that is forgiven
