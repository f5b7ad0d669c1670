"""Markov chains. Everything here proposes; `symgum.proof` certifies."""
