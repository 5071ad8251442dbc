import math


def quantile(values, q):
    if not values:
        raise ValueError("no data")
    ordered = sorted(values)
    position = q * (len(ordered) - 1)
    low = ordered[math.floor(position)]
    high = ordered[math.ceil(position)]
    return low + (high - low) * (position % 1)


def median(values):
    return quantile(values, 0.5)
