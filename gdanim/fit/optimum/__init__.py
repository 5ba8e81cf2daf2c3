"""Where the minimum is: in closed form where there is one, and else by a search."""
