import pytest

from gdanim import Scene, SceneError
from gdanim.formula import Formula


def model(text, *columns):
    return Formula(text, columns if "x1" in columns else ["x", *columns], parameters=True)


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("2x + 3x^2y", "2x + 3x²·y"),
        ("3(x+1)^2 + (y-1)(y+2)", "3(x + 1)² + (y − 1)(y + 2)"),
        ("x² − 2×x + y⁻¹·π", "x² − 2x + y⁻¹·π"),
        ("ｘ＾２＋ｙ÷２", "x² + y/2"),
        ("ｘー１", "x − 1"),
        ("𝑥₁² + ½x₂", "x₁² + ½x₂"),
        ("np.sin(x) + math.e*torch.pi", "sin(x) + e·π"),
        ("np.power(x, 3) + np.square(y) + np.maximum(x, y, 0)", "x³ + y² + max(max(x, y), 0)"),
        ("w[0]**2 + w(1) + w_{2}", "w₀² + w₁ + w₂"),
        ("x.^4 + 2.*x.*y./3;", "x⁴ + 2x·y/3"),
        ("z = 2e-1x^2", "2×10⁻¹·x²"),
        ("(u e^v - 2v e^-u)^2", "(u·e^v − 2v·e^(−u))²"),
        ("(lambda - 1)^2 + mu^2", "(λ − 1)² + μ²"),
        ("sin(2πx) + Pi + Cos(x)", "sin(2π·x) + π + cos(x)"),
        ("sin²x + cos^2(y) + ln 2x", "sin(x)² + cos(y)² + ln(2x)"),
        ("|x - 1| + 2|y| + √x + √(x + y)", "|x − 1| + 2|y| + √x + √(x + y)"),
        ("x(x + 1) + xsin(y) + e^{-x}[x + 1]", "x·(x + 1) + x·sin(y) + e^(−x)·(x + 1)"),
        ("f(x, y) = 2xy^2", "2x·y²"),
        ("1/2*x - (x - y)", "(1/2)·x − (x − y)"),
    ],
)
def test_spellings(typed, printed):
    assert Formula(typed).pretty() == printed


@pytest.mark.parametrize(
    ("typed", "left", "names"),
    [
        ("y^2 + x", None, ("x", "y")),
        ("z = b10 + b2 + A", "z", ("A", "b2", "b10")),
        ("f(y, x) = x", "f", ("y", "x")),
        ("lambda y, x: x*y", None, ("y", "x")),
        ("f = @(w) w(1)*w(2)", "f", ("w1", "w2")),
        ("J(e) = e^2", "J", ("e",)),
    ],
)
def test_headings(typed, left, names):
    assert (Formula(typed).left, Formula(typed).names) == (left, names)


@pytest.mark.parametrize(
    ("typed", "columns", "names"),
    [
        ("ax^2 + bx + c", [], "a,b,c,x"),
        ("height = Ae^(-kt)", ["t"], "A,k,t"),
        ("Vmax*x/(Km + x)", ["m"], "Km,Vmax,x"),
        ("min + (max - min)*x + e + e^x", [], "e,max,min,x"),
        ("価格 = a 面積 + b", ["面積"], "a,b,面積"),
        ("a*body weight (kg)^b", ["body weight (kg)"], "a,b,body weight (kg)"),
        ("a*Sepal.Length + `b-1`", ["Sepal.Length", "b-1"], "a,b-1,Sepal.Length"),
        ("w[0] + w[1]*x[0]", [], "w0,w1,x"),
        ("a*sin(pi*x)", ["pi"], "a,x"),
        ("a*pi + b", ["pi"], "a,b,pi"),
        ("v0x*x + x0", [], "v0x,x,x0"),
        ("a*(x-1)", ["x-1"], "a,x"),
        ("w[0]*x[0] + w[1]*x[1]", ["x1", "x2"], "w0,w1,x1,x2"),
        ("w_1x_1 + w_2 x_2", ["x1", "x2"], "w_1,w_2,x1,x2"),
    ],
)
def test_names_of_a_model(typed, columns, names):
    assert ",".join(model(typed, *columns).names) == names


@pytest.mark.parametrize(
    ("typed", "one", "other"),
    [
        ("1/2x", "(1/2)*x", "1/(2*x)"),
        ("y + x/2(x + 1)", "(x/2)*(x + 1)", "x/(2*(x + 1))"),
        ("e^2x", "e^(2*x)", "e^(2)*x"),
        ("e^-x y", "e^(-x*y)", "e^(-x)*y"),
        ("x^2 + xy", "x*y", "x_y"),
        ("x^2 + bx", "b*x", "b_x"),
        ("x1x2 + x1^2", "x1*x2", "x1_x2"),
        ("w1*x + w2x^2", "w2*x", "w2_x"),
        ("xe^y", "x*e^", "x_e"),
        ("sinx", "sin(x)", "sin_x"),
        ("sin x/2", "sin(x)…", "sin(x…)"),
        ("sin^-1(x)", "sin(x)^", "arcsin"),
        ("x^2 + e", "exp(1)", "another letter"),
    ],
)
def test_two_readings_are_refused_with_both(typed, one, other):
    with pytest.raises(SceneError, match="two ways") as refusal:
        Formula(typed)
    assert one in str(refusal.value)
    assert other in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("sine(x)", "'sin'"),
        ("σ(2x)", "no function"),
        ("log(y) = x", "Only a name"),
        ("x^2 + y^2 = 1", "Only a name"),
        ("f(x) = a*x", "not among"),
        ("(x + 1)2", "sign is missing"),
        ("0,5*x", "with a point"),
        ("(x + 1", "closing"),
        ("[x][0]", "An index"),
        ("w[i]^2", "An index"),
        ("w[-1]", "An index"),
        ("max(x)", r"max\(x, y\)"),
        (r"\frac{x}{2}", "LaTeX"),
        ("x^2 # y", "Use numbers"),
        ("__import__(x)", "no function"),
        ("x if x else 1", "Python"),
        ("(" * 200 + "x" + ")" * 200, "limit of 100"),
        ("x+" * 300 + "x", "limit of 500"),
        ("3", "from 1 to 12 variables"),
        (" + ".join(f"x{j}" for j in range(13)), "from 1 to 12 variables"),
        ("rosenbrok", "rosenbrock"),
    ],
)
def test_slips_get_a_hint(text, hint):
    with pytest.raises(SceneError, match=hint):
        Scene(function=text).record()


@pytest.mark.parametrize(
    ("text", "values", "printed"),
    [
        ("a*exp(-b*x) + c", {"a": "2.5", "b": "−0.3", "c": "-1"}, "2.5·exp(0.3x) − 1"),
        ("a*b - c*x", {"a": "2", "b": "3", "c": "-4"}, "2·3 + 4x"),
        ("(x - b)^2/c^2", {"b": "-1", "c": "-2"}, "(x + 1)²/(−2)²"),
        ("x/a + x^b", {"a": "1.2e-05", "b": "-0.5"}, "x/(1.2×10⁻⁵) + x^(−0.5)"),
    ],
)
def test_numbers_stand_in_for_names(text, values, printed):
    assert model(text).pretty(values) == printed
