"""What a single cell holds: a number, a date, a time, a word or a gap."""
