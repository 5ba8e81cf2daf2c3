"""Typed arithmetic: parsed, never executed, and differentiated exactly."""

from gdanim.formula.formula import Formula

__all__ = ["Formula"]
