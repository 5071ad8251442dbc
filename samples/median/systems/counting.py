from collections import Counter


def median(values):
    seen = 0
    for value, count in sorted(Counter(values).items()):
        seen += count
        if seen > len(values) / 2:
            return value
    raise ValueError("no values")
