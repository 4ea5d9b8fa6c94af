"""The functions of numpy that heuristics use. Arrays themselves are in ../array.rs."""

import builtins
import math

inf = math.inf
nan = math.nan
pi = math.pi
e = math.e
int64 = int
float64 = float

# Making arrays


def array(values, dtype=None):
    if dtype is None:
        return _array(values, values)
    if dtype is not int and dtype is not float and dtype is not bool:
        _refuse("a `dtype` other than int, float and bool")
    return _elementwise(dtype, values)


def asarray(values, dtype=None):
    if _type(values) != "ndarray":
        return array(values, dtype)
    if dtype is not None and _kind(values) == "int or float":
        _refuse("`asarray` of an array whose type depends on the board")
    is_same = dtype is None or dtype is {"bool": bool, "int": int, "float": float}[_kind(values)]
    return values if is_same else array(values, dtype)


def copy(values):
    return _array(values, values)


def _method_copy(a):
    return _array(a)


def _as_shape(shape):
    return tuple(shape) if _type(shape) in ("tuple", "list") else (shape,)


def full(shape, fill_value, dtype=None):
    return reshape(array([fill_value] * math.prod(_as_shape(shape)), dtype), shape)


def zeros(shape, dtype=float):
    return full(shape, 0, dtype)


def ones(shape, dtype=float):
    return full(shape, 1, dtype)


def zeros_like(a, dtype=None):
    result = array(a, dtype)
    result[:] = 0
    return result


def ones_like(a, dtype=None):
    result = array(a, dtype)
    result[:] = 1
    return result


def arange(*bounds):
    if builtins.any(_type(bound) == "float" for bound in bounds):
        _refuse("`arange` of floats")
    return _array(range(*bounds))


def concatenate(arrays, axis=0):
    if axis != 0:
        _refuse("`concatenate` along another axis than 0")
    arrays = [asarray(a) for a in arrays]
    return _array([row for a in arrays for row in a], *arrays)


# Shapes

_shape = _shape_of
shape = _shape_of
_flat = _iterator


def _size(a):
    return len(_elements(a))


def _ndim(a):
    return len(_shape_of(a))


def reshape(a, shape):
    shape = _as_shape(shape)
    rest = _size(a) // math.prod(size for size in shape if size != -1)
    return _reshaped(asarray(a), [rest if size == -1 else size for size in shape], False)


def ravel(a):
    return _reshaped(asarray(a), [_size(a)], True)


def transpose(a):
    if _ndim(a) == 1:
        return asarray(a)
    rows, columns = _matrix_shape(a)
    return _view(asarray(a), [r * columns + c for c in range(columns) for r in range(rows)], (columns, rows))


_T = transpose


def _matrix_shape(a):
    return _shape_of(a) if _ndim(a) == 2 else _refuse("this function of an array without two axes")


def _axes(a, axis):
    """Those that `axis` names, each counted from the first."""
    count = _ndim(a)
    if axis is None:
        return range(count)
    axes = axis if _type(axis) == "tuple" else (axis,)
    if builtins.any(not -count <= each < count or _type(each) != "int" for each in axes):
        _refuse("this `axis`")
    axes = [each % count for each in axes]
    return axes if 0 < len(set(axes)) == len(axes) else _refuse("this `axis`")


def flipud(a):
    return asarray(a)[::-1]


def fliplr(a):
    return asarray(a)[:, ::-1]


def flip(a, axis=None):
    a = asarray(a)
    for each in _axes(a, axis):
        a = flipud(a) if each == 0 else fliplr(a) if each == 1 else _refuse("`flip` along a third axis")
    return a


def rot90(a, k=1):
    a = asarray(a)
    for _ in range(k % 4):
        a = transpose(fliplr(a))
    return a


def _method_reshape(a, *shape):
    return reshape(a, shape[0] if len(shape) == 1 else shape)


def _method_flatten(a):
    return _array(_elements(a))


_method_tobytes = hash
_method_tostring = hash


def _method_astype(a, dtype):
    return array(a, dtype)


def _method_tolist(a):
    if _ndim(a) > 1:
        return [_method_tolist(row) for row in a]
    return [bool(x) if _type(x) == "bool" else int(x) if _type(x) == "int" else float(x) for x in a]


# Element by element


def _maths(name):
    return lambda a: _elementwise(lambda x: _unchecked(name, x), a)


log = _maths("_ln")
log2 = _maths("log2")
log10 = _maths("log10")
log1p = _maths("log1p")
sqrt = _maths("sqrt")
exp = _maths("exp")
tanh = _maths("tanh")
floor = _maths("floor")
ceil = _maths("ceil")


def abs(a):
    return _elementwise(builtins.abs, a)


absolute = abs


def _refuse_bools(a, what):
    if _kind(a) == "bool":
        _refuse(what)


def sign(a):
    _refuse_bools(a, "`sign` of bools")
    return _elementwise(lambda x: int(x > 0) - int(x < 0) + 0 * x, a)


def square(a):
    _refuse_bools(a, "`square` of bools")
    return asarray(a) * asarray(a)


def add(a, b):
    return asarray(a) + b


def subtract(a, b):
    return asarray(a) - b


def multiply(a, b):
    return asarray(a) * b


def divide(a, b):
    return asarray(a) / b


def power(a, b):
    return asarray(a) ** b


def maximum(a, b):
    return _elementwise(lambda x, y: _greatest_of((x, y)), a, b)


def minimum(a, b):
    return _elementwise(lambda x, y: _least_of((x, y)), a, b)


def clip(a, low, high):
    a = a if low is None else maximum(a, low)
    return a if high is None else minimum(a, high)


def logical_and(a, b):
    return array(a, bool) & array(b, bool)


def logical_or(a, b):
    return array(a, bool) | array(b, bool)


def where(condition, a=..., b=...):
    if a is ...:
        return nonzero(condition)
    return _elementwise(lambda holds, x, y: _array((x, y))[0 if holds else 1], condition, a, b)


def _with_masked(a, mask, value):
    if _ndim(value):
        _refuse("assigning an array through a mask")
    return where(mask, value, a)


# Along an axis


def _along(function, a, axis):
    axes = _axes(a, axis)
    if len(axes) == _ndim(a):
        return _array(function(_elements(asarray(a))))
    _matrix_shape(a)
    lines = asarray(a) if axes[0] == 1 else transpose(a)
    return _array([function(_elements(line)) for line in lines])


def _spreading_nan(pick):
    return lambda items: nan if builtins.any(x != x for x in items) else pick(items)


_greatest_of = _spreading_nan(builtins.max)
_least_of = _spreading_nan(builtins.min)


def _mean(items):
    return _array(builtins.sum(items)) / len(items)


def sum(a, axis=None):
    return _along(builtins.sum, a, axis)


def prod(a, axis=None):
    return _along(math.prod, a, axis)


def max(a, axis=None):
    return _along(_greatest_of, a, axis)


def min(a, axis=None):
    return _along(_least_of, a, axis)


amax = max
amin = min


def any(a, axis=None):
    return _along(builtins.any, a, axis)


def all(a, axis=None):
    return _along(builtins.all, a, axis)


def mean(a, axis=None):
    return _along(_mean, a, axis)


def var(a, axis=None):
    def variance(items):
        centre = _mean(items)
        return _mean([(x - centre) ** 2 for x in items])

    return _along(variance, a, axis)


def std(a, axis=None):
    return sqrt(var(a, axis))


def _one(axis):
    return _refuse("several axes here") if _type(axis) == "tuple" else axis


def _place_of(pick, items):
    """That of the first NaN, if there is one."""
    for place, x in enumerate(items):
        if x != x:
            return place
    return items.index(pick(items))


def argmax(a, axis=None):
    return _along(lambda items: _place_of(builtins.max, items), a, _one(axis))


def argmin(a, axis=None):
    return _along(lambda items: _place_of(builtins.min, items), a, _one(axis))


def count_nonzero(a, axis=None):
    return _along(lambda items: builtins.sum(1 for x in items if x), a, axis)


def _each_line(function, a, axis):
    lines = _along(function, a, _one(axis))
    return _array(transpose(lines) if axis in (0, -2) else lines, a)


def diff(a, *, axis=-1):
    if axis is None:
        _refuse("`diff` along no axis")
    step = (lambda x, y: x != y) if _kind(a) == "bool" else (lambda x, y: y - x)
    return _each_line(lambda items: [step(x, y) for x, y in zip(items, items[1:])], a, axis)


def sort(a, axis=-1):
    return _each_line(sorted, a, axis)


def cumsum(a, axis=None):
    total = 0
    return _array([total := total + x for x in _elements(a)]) if axis is None else _refuse("`cumsum` along an axis")


# Others


def dot(a, b):
    a, b = asarray(a), asarray(b)
    if _ndim(a) == 2:
        return _array([dot(row, b) for row in a])
    if _ndim(a) != 1 or _ndim(b) not in (1, 2):
        _refuse("`dot` of these shapes")
    if len(a) != len(b):
        _raise("ValueError: shapes not aligned")
    if _ndim(b) == 2:
        return dot(transpose(b), a)
    return any(a * b) if _kind(a) == _kind(b) == "bool" else sum(a * b)


def array_equal(a, b):
    return _shape_of(a) == _shape_of(b) and bool(all(asarray(a) == b))


def unravel_index(index, shape):
    if len(shape) != 2:
        _refuse("`unravel_index` without two axes")
    return _array(index // shape[1]), _array(index % shape[1])


def ndenumerate(a):
    rows, columns = _matrix_shape(a)
    return (((r, c), asarray(a)[r, c]) for r in range(rows) for c in range(columns))


def nonzero(a):
    if _ndim(a) == 1:
        return (_array([index for index, x in enumerate(a) if x]),)
    places = [place for place, x in ndenumerate(a) if x]
    return _array([r for r, _ in places]), _array([c for _, c in places])
