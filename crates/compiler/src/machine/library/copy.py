def copy(value):
    if _type(value) == "Grid":
        return _new("Grid", value.map)
    if _type(value) == "ndarray":
        return _array(value, value)
    return value.copy() if _type(value) in ("list", "dict", "set") else value


def deepcopy(value):
    return _deepcopy(value, [])


def _deepcopy(value, copied):
    """A list that occurs twice is copied once, so the copy shares what the original does."""
    if _type(value) == "list":
        for original, duplicate in copied:
            if original is value:
                return duplicate
        duplicate = [_deepcopy(item, copied) for item in value]
        copied.append((value, duplicate))
        return duplicate
    if _type(value) == "tuple":
        return tuple(_deepcopy(item, copied) for item in value)
    if _type(value) == "dict":
        return {key: _deepcopy(item, copied) for key, item in value.items()}
    return value.clone() if _type(value) == "Grid" else copy(value)
