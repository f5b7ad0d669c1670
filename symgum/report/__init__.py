"""Renders a record as text, LaTeX, Markdown, HTML or JSON. It decides nothing."""
