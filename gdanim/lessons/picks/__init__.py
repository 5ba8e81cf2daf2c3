"""What the lessons pick with: scalings, starts, rates and lengths."""
