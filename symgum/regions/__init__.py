"""Solving with cases and quantifier elimination. It proposes; `proof` certifies."""
