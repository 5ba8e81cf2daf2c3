"""The numbers: what is minimised, where its minimum is, the steps towards it, and what they come to."""
