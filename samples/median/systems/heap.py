import heapq


def median(values):
    if not values:
        raise ValueError("no values")
    n = len(values)
    heapq.heapify(values)
    half = [heapq.heappop(values) for _ in range(n // 2 + 1)]
    return half[-1] if n % 2 else (half[-2] + half[-1]) / 2
