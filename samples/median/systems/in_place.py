def median(values):
    if not values:
        raise ValueError("no values")
    values.sort()
    n = len(values)
    return (values[(n - 1) // 2] + values[n // 2]) / 2
