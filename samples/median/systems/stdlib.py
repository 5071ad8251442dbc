import statistics


def median(values):
    if not values:
        raise ValueError("median of an empty list")
    return statistics.median(values)
