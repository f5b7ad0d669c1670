"""Symbolic derivations: SymPy derives, an exact checker proves, NumPy cross-checks."""
