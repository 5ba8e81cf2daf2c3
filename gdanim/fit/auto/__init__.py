"""What gdanim picks when it is left open: the scaling, the start, the rate and the length."""
