"""The front door for scripts."""
