def median(values):
    """Drop both extremes until only the middle is left."""
    rest = sorted(values)
    while len(rest) not in (1, 2):
        rest = rest[1:-1]
    return sum(rest) / len(rest)
