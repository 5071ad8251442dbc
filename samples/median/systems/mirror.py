def median(values):
    if not values:
        raise ValueError("empty list")
    ordered = sorted(values)
    middle = len(ordered) // 2
    return (ordered[middle] + ordered[~middle]) / 2
