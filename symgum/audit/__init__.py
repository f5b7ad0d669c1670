"""A small checker that proves steps again. It shares nothing with the fast procedures but the terms."""
