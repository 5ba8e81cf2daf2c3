"""A whole post: several figures from one file, drawn in parallel."""
