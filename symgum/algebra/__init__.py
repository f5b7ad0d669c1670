"""Exact decisions on polynomials and real arithmetic."""
