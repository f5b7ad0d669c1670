import pytest

from symgum import InputError, linear_model, plain, read_model, same_law, state_space, vector_arma

CLEAN = "h[t] = a*h[t-1] + u[t]\nx[t] = 0.5*h[t] + v[t]\nu ~ N(0, q)\nv ~ N(0, r^2)\nobserve x\n"


@pytest.mark.parametrize(
    "text",
    [
        "# AR(1) in noise\n\nobserve: x\nv ~ N(0, r**2)  % last\n"
        "u[t] ~ iid N(0, q)\nx[t] = h[t]/2 + v[t];\nh[t] = a*h[t-1] + u[t].",
        "h_t = a h_{t-1} + u_t; x_t = .5h_t + v_t; u_t ~ Normal(0, q), v_t ~ WN(0, r²); observe x_t",
        "h(n+1) = a*h(n) + u(n)\nx(n) = 1/2 * h(n)\n  + v(n)\nu ~ N(0, var=q)\nv ~ N(0, r*r)\nOutput x(n)",
        "h[t] - 2*a*h[t-1] + a*h_{t-1} = -u[t]; x_t - 5e-1*h_t = v_t; u ~ N(0, q); v ~ N(0, r^2); observe x",
        "h[k] = a · h[k − 1] + N(0, q)\nx[k] ∼ N(h[k]/2, r^2)\nobserve x",
        "$h_t = a h_{t-1} + u_t, \\quad u_t \\sim \\mathcal{N}(0, q)$\n"
        "x_t &= b \\cdot h_t + v_t \\\\\nv ~ N(0, r^{2})\nb = 1/2\nobserve x",
        "h[t] = a*h[t-1] + u_1\nx[t] = h[t]/2 + u_2[t]\nu_1 ~ N(0, q)\nu_2 ~ N(0, r^2)\nobserve x",
    ],
)
def test_other_spellings_give_the_same_model(text):
    assert plain(same_law(linear_model(text), linear_model(CLEAN)).answer) == "True"


@pytest.mark.parametrize(
    "text, equation",
    [
        ("(1 - a*B)*x[t] = (1 + m*B)*e[t]", "x[t] == a*x[t - 1] + e[t] + m*e[t - 1]"),
        (r"(1 - \phi B)(1 - B^{12}) X_t = e_t", "X[t] == phi*X[t - 1] + X[t - 12] - phi*X[t - 13] + e[t]"),
        ("(1 - aL - bL^2) x(n+1) = e(n)", "x[n + 1] == a*x[n] + b*x[n - 1] + e[n]"),
        ("(1 - 0.5B)(x_t - mu) = e_t", "x[t] == 1/2*x[t - 1] + mu/2 + e[t]"),
        ("p(B) = 1 - aB; q(B) = 1 + B; p(B) x_t = q(B) e_t", "x[t] == a*x[t - 1] + e[t] + e[t - 1]"),
        ("lag operator D; x[t] = (1 + m*D^2)*e", "x[t] == e[t] + m*e[t - 2]"),
        ("x[t] = (1 - L)*x[t-1] + L*e[t]", "x[t] == (1 - L)*x[t - 1] + L*e[t]"),
        ("x[t] = A*x[t-1] + B*e[t]", "x[t] == A*x[t - 1] + B*e[t]"),
    ],
)
def test_the_lag_operator_is_multiplied_out_and_told_from_a_parameter(text, equation):
    assert list(map(plain, linear_model(text + "; e ~ N(0, s)").specification.written)) == [equation]


def test_a_covariance_may_name_one_time():
    model = linear_model("x[t] = u[t] + v[t]; u, v ~ N(0, 1); Cov(u_t, v[t]) = 1/2; observe x[t]")
    assert plain(model.autocovariance(0).answer) == "3"


def test_a_file_from_windows(tmp_path):
    (file := tmp_path / "noisy.txt").write_bytes(CLEAN.replace("\n", " \r\n").encode("utf-8-sig"))
    assert read_model(file).autocovariance(0).answer == linear_model(CLEAN).autocovariance(0).answer


def test_names_that_other_tools_reserve_are_parameters():
    model = linear_model("x[t] = tau + lambda*x[t-1] + E*e[t]\ne ~ N(0, N)")
    assert plain(model.mean().answer) == "tau/(1 - lambda)"
    assert plain(model.closed_form()[0].answer) == "E**2*N/((1 - lambda)*(1 + lambda))*lambda**ell"


@pytest.mark.parametrize(
    "line, message",
    [
        ("x[t] = a*x[t-1]*x[t-2] + e[t]", "is not linear"),
        ("x[t] = tanh(x[t-1]) + e[t]", "is not linear"),
        ("x[t] = x[t-1]^2 + e[t]", "is not linear"),
        ("x[t] = e[t]/x[t-1]", "is not linear"),
        ("x[t] = a*y[t-1] + e[t]", "y is not defined"),
        ("x[t] = ax[t-1] + e[t]", "did you mean x?"),
        ("x[t] = a*x[t] + e[t]", "circular: x[t] needs x[t]"),
        ("x[t] = a*x[t+1] + e[t]", "refers to the future"),
        ("x[t] = e[t+1]", "refers to the future"),
        ("x[t] = a*x[t-p] + e[t]", "is not a time"),
        ("x[t] = a*x[t-1000] + e[t]", "more than 400 steps"),
        ("x[t] = b*t + e[t]", "changes with time"),
        ("x[t] = a*x + e[t]", "x needs a time"),
        ("x_t = a*x_t-1 + e_t", "two ways"),
        ("x[t] = x[t-1]/(a - a) + e[t]", "undefined"),
        ("x[t] = a*x[t-1] + + * e[t]", "expected a value"),
        ("x[t] = e[t] + N(0, -1)", "is negative"),
        ("x[t] = e[t]; u ~ N(0, -1 - s^2)", "is negative"),
        ("x[t] = e[t]; u ~ N(0, 0,5)", "a mean and a variance"),
        ("x[t] = e[t]; u ~ N(0, x[t-1]^2)", "is not a fixed number"),
        ("x[t] = e[t]; u ~ Laplace(0, 1)", "not a Gaussian law"),
        ("x[t] = e[t]; e ~ N(0, 2)", "already given on line 1"),
        ("x[t] = y[t] + e[t]; y[t] = x[t]; observe x", "circular"),
        ("x[t] = e[t]; observe y", "y is not a series"),
        ("x[t] = e[t]; assume b > 0", "b is not a parameter"),
        ("x[t] = e[t] + u[t]; u ~ N(0, 1); Cov(u, e) = 2", "not positive semidefinite"),
        ("x[t] = e[t] + u[t]; u ~ N(0, q); Cov(u, e) = q + 1", "not positive semidefinite"),
        ("x[t] = e[t] + u[t-1]; u ~ N(0, 1); Cov(e[t], u[t-1]) = 1/2", "only at equal times"),
        ("x[t] = e[t] + u[t]; u ~ N(0, 1); Cov(e[0], u[0]) = 1/2", "only at equal times"),
        ("x[t] = e[t]; y[t] = x[t]; observe x[t], y[t-1]", "not a series at the present time"),
        ("x[t] = a*x[t-1] + e[t]; x[0] = 0; assume Var(x[2]) == 1", "not one time"),
        ("x[t] = e[t]/sin(pi)", "undefined"),
        ("x[t] = e[t]*log(log(1/2))", "undefined"),
        ("x[t] = e[t] + N(0, log(1/2))", "is negative"),
        ("x[t] = e[t]; y[0] ~ N(0, 1)", "y is not a series"),
        ("x[t] = (1 + m*B)*e[t]", "may be the lag operator or a parameter"),
        ("(1 - aB) x[t] = (1 + mL) e[t]", "L may be the lag operator"),
        ("(1 - B)^d x[t] = e[t]", "not a polynomial in B"),
        ("backshift L; x[t] = e[t]/(1 - a*L)", "not a polynomial in L"),
        ("phi(B) x[t] = e[t]", "phi(B) is not defined"),
        ("(1 - B) x[t] = x[t-1]*e[t]", "is not linear"),
        ("x[t] = e[t]; my model", "not an equation"),
    ],
)
def test_bad_input_is_named_with_its_line(line, message):
    with pytest.raises(InputError) as raised:
        linear_model(f"e ~ N(0, 1)\n\n{line}\n")
    assert message in str(raised.value)
    assert raised.value.line == 3


@pytest.mark.parametrize(
    "text, message",
    [("# nothing", "no equation"), ("a" * 201 + " = 1", "name is longer"), (CLEAN[: -len("observe x\n")], "observe x")],
)
def test_what_is_missing_is_named(text, message):
    with pytest.raises(InputError, match=message):
        linear_model(text)


def test_values_are_checked_like_the_file():
    with pytest.raises(InputError, match="line 3: the variance -2 is negative"):
        linear_model(CLEAN).at(q=-2)
    with pytest.raises(InputError, match="break the constraint"):
        linear_model(CLEAN + "assume a > 0").at(a=0)


@pytest.mark.parametrize(
    "build, message",
    [
        (lambda: state_space([[0, 1], [0, 0]], [1, 0, 0], [[1, 0], [0, 1]]), "H is 1 by 3"),
        (lambda: vector_arma([], covariance=[[1, 0], [1, 1]]), "not symmetric"),
        (lambda: vector_arma([], covariance=[[1, 2], [2, 1]]), "not positive semidefinite"),
        (lambda: vector_arma(["t"], covariance=1), "t cannot be a parameter"),
    ],
)
def test_bad_matrices_are_refused(build, message):
    with pytest.raises(InputError, match=message):
        build()
