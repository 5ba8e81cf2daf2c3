"""Colours, fonts, words and numbers."""
