"""The rules about linear Gaussian models with constant coefficients."""
