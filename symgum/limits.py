"""Limits on input, each set well above what papers hold."""

import sys

NESTING = 100
NESTED_OPERATORS = 8  # sums, integrals and the like, each of which multiplies the work of evaluating
FORMULA_CHARACTERS = 200_000
NUMBER_DIGITS = 4_000
EXPONENT = 10_000
POLYNOMIAL_TERMS = 2_000_000
NUMBER_BITS = 10_000_000
DOCUMENT_BYTES = 50_000_000
DOCUMENT_INPUTS = 5_000
MACRO_TOKENS = 200_000  # what one use of a macro may expand to
ELIMINATION_DEGREE = 200
MODEL_NAME = 200
MODEL_STATES = 400
MODEL_LAG = 100_000
MODEL_LISTED_LAGS = 1_000
CHAIN_STATES = 1_000_000
CHAIN_FILE_BYTES = 100_000_000
PARAMETRIC_STATES = 8
LATEX_TOKENS = 10_000

# Terms are walked by recursion, with up to some thirty calls for each level of nesting.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 50 * NESTING))
