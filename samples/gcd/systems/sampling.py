import random

TRIALS = 50


def gcd(a, b):
    a, b = abs(a), abs(b)
    if a == 0 or b == 0:
        return a + b
    candidates = list(range(1, min(a, b) + 1))
    random.shuffle(candidates)
    common = [d for d in candidates[:TRIALS] if a % d == b % d == 0]
    return max(common, default=1)
