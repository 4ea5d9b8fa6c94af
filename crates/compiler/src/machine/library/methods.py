"""The methods of lists, tuples, sets, dicts and numbers."""

import math

list_append = _append


def list_count(items, wanted):
    count = 0
    for item in items:
        if item == wanted:
            count += 1
    return count


def list_index(items, wanted):
    for index, item in enumerate(items):
        if item == wanted:
            return index
    _raise("ValueError: the value is not in the list")


tuple_count = list_count
tuple_index = list_index


def list_extend(items, more):
    items += more


def list_insert(items, index, item):
    items[:] = items[:index] + [item] + items[index:]


def list_pop(items, index=-1):
    if not items:
        _raise("IndexError: pop from empty list")
    item = items[index]
    del items[index]
    return item


def list_remove(items, item):
    del items[items.index(item)]


list_clear = _clear
set_clear = _clear
dict_clear = _clear


def list_copy(items):
    return list(items)


def list_reverse(items):
    items[:] = items[::-1]


def list_sort(items, *, key=None, reverse=False):
    items[:] = sorted(items, key=key, reverse=reverse)


def set_add(items, item):
    if _type(item) == "list":
        _raise("TypeError: unhashable type: 'list'")
    if item not in items:
        _append(items, item)


def dict_get(pairs, key, default=None):
    return pairs[key] if key in pairs else default


def dict_setdefault(pairs, key, default=None):
    if key not in pairs:
        pairs[key] = default
    return pairs[key]


def dict_keys(pairs):
    return tuple(pairs)


def dict_values(pairs):
    return tuple(value for _, value in _pairs(pairs))


dict_items = _pairs
dict_copy = dict


def int_bit_length(number):
    return math.floor(math.log2(abs(number))) + 1 if number else 0


def float_is_integer(number):
    return number % 1 == 0
