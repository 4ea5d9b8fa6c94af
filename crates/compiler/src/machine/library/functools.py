def reduce(function, items, initial=...):
    for item in items:
        initial = item if initial is ... else function(initial, item)
    if initial is ...:
        _raise("TypeError: reduce() of empty iterable with no initial value")
    return initial
