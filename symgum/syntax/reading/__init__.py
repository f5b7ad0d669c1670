"""The parts of the LaTeX reader: text to atoms, which needs no context, and atoms to terms, which does."""
