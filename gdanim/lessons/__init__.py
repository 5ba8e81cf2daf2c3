"""From options to a recording: what a figure is about, what is picked for it, and what is concluded."""
