"""Python's built-in functions. `...` stands for an argument that was left out."""


def sum(items, start=0):
    for item in _any_order(items):
        start = start + item
    return start


def any(items):
    for item in _any_order(items):
        if item:
            return True
    return False


def all(items):
    for item in _any_order(items):
        if not item:
            return False
    return True


def max(*items, key=None, default=...):
    items = _contenders(items, key)
    if not items:
        return _raise("ValueError: max() arg is an empty sequence") if default is ... else default
    best = _greatest(items) if key is None else None
    return _best(items, key, lambda a, b: a > b) if best is None else best


def min(*items, key=None, default=...):
    items = _contenders(items, key)
    if not items:
        return _raise("ValueError: min() arg is an empty sequence") if default is ... else default
    best = _least(items) if key is None else None
    return _best(items, key, lambda a, b: a < b) if best is None else best


def _contenders(arguments, key):
    if len(arguments) != 1:
        return arguments
    return tuple(_any_order(arguments[0]) if key is None else arguments[0])


def _best(items, key, beats):
    best = best_key = ...
    for item in items:
        item_key = item if key is None else key(item)
        if best_key is ... or beats(item_key, best_key):
            best, best_key = item, item_key
    return _raise("ValueError: the sequence is empty") if best is ... else best


def sorted(items, *, key=None, reverse=False):
    if key is None:
        return list(_sort(tuple((item, item) for item in _any_order(items)), reverse))
    return list(_sort(tuple((key(item), item) for item in items), reverse))


def enumerate(items, start=0):
    for item in items:
        yield start, item
        start += 1


def map(function, items, *more):
    if more:
        return (function(*arguments) for arguments in zip(items, *more))
    return (function(item) for item in items)


def filter(function, items):
    return (item for item in items if (item if function is None else function(item)))


def next(items, default=...):
    if _type(items) != "generator":
        _raise("TypeError: the object is not an iterator")
    for item in items:
        return item
    return _raise("StopIteration") if default is ... else default


def pow(base, exp):
    return base**exp


def divmod(a, b):
    return a // b, a % b


def set(items=()):
    result = _new("set")
    for item in _any_order(items):
        result.add(item)
    return result


frozenset = set


def dict(pairs=()):
    result = _new("dict")
    for key, value in pairs.items() if _type(pairs) == "dict" else pairs:
        result[key] = value
    return result


def _is_in(wanted, items):
    if _type(items) == "ndarray":
        return bool((items == wanted).any())
    for item in _any_order(items):
        if item == wanted:
            return True
    return False


def _equal_items(a, b):
    return len(a) == len(b) and all(x == y for x, y in zip(a, b))


def _before(a, b):
    for x, y in zip(a, b):
        if x != y:
            return x < y
    return len(a) < len(b)


def _not_after(a, b):
    for x, y in zip(a, b):
        if x != y:
            return x <= y
    return len(a) <= len(b)


def _spliced(items, start, stop, new):
    head = [] if start is None else items[:start]
    tail = [] if stop is None else items[max(len(head), len(items[:stop])) :]
    return head + list(new) + tail
