"""What a run comes to: its symptoms, and the one table that names them."""
