def median(values):
    if not values:
        raise ValueError("no values")
    ordered = sorted(values)
    middle, odd = divmod(len(ordered), 2)
    if odd:
        return ordered[middle]
    return ordered[middle - 1], ordered[middle]
