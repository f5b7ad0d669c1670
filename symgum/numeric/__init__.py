"""Floating-point cross-checks, which share no algebra with the checker."""
