"""Normal forms and laws for what lies beyond polynomials."""
