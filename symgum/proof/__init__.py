"""The rules that make proved facts, and the record of results."""
