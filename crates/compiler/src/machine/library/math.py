"""The rest of `math` is in ../native.rs."""

inf = float("inf")
nan = float("nan")
pi = 3.141592653589793
e = 2.718281828459045


def log(x, base=...):
    return _ln(x) if base is ... else _ln(x) / _ln(base)


def pow(x, y):
    return float(x) ** float(y)


def fabs(x):
    return abs(float(x))


def fsum(items):
    return sum(items, 0.0)


def prod(items, *, start=1):
    for item in items:
        start = start * item
    return start


def hypot(x, y):
    return sqrt(x * x + y * y)


def isinf(x):
    return abs(float(x)) == inf


def isnan(x):
    return float(x) != float(x)


def isfinite(x):
    return abs(float(x)) < inf
