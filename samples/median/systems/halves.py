def median(values):
    if not values:
        raise ValueError("no values")
    ordered = sorted(values)
    n = len(ordered)
    if n % 2 == 1:
        return ordered[n // 2]
    return (ordered[n // 2] + ordered[n // 2 + 1]) / 2
