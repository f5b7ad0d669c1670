"""Linear Gaussian processes."""
