def chain(*iterables):
    return _from_iterable(iterables)


def _from_iterable(iterables):
    return (item for items in iterables for item in items)


def product(*iterables, repeat=1):
    rows = [()]
    for items in [tuple(items) for items in iterables] * repeat:
        rows = [(*row, item) for row in rows for item in items]
    return (row for row in rows)


def pairwise(items):
    items = tuple(items)
    return zip(items, items[1:])


def combinations(items, r):
    items = tuple(items)
    if r == 0:
        yield ()
        return
    for index, item in enumerate(items):
        for rest in combinations(items[index + 1 :], r - 1):
            yield (item, *rest)


def accumulate(items, func=None):
    total = ...
    for item in items:
        total = item if total is ... else total + item if func is None else func(total, item)
        yield total
