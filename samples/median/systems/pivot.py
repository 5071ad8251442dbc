import random


def select(values, k):
    pivot = random.choice(values)
    lower = [v for v in values if v < pivot]
    higher = [v for v in values if v > pivot]
    if k < len(lower):
        return select(lower, k)
    if k == len(lower) or not higher:
        return pivot
    return select(higher, k - len(lower) - 1)


def median(values):
    if not values:
        raise ValueError("no values")
    n = len(values)
    return (select(values, (n - 1) // 2) + select(values, n // 2)) / 2
