"""Checks the algebra in LaTeX and Markdown documents. It only proposes: verdicts come from `proof`."""
