"""A whole post: several figures from one file, checked first and then drawn in parallel."""
