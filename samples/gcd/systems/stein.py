def gcd(a, b):
    """Stein's algorithm: shifts and subtraction."""
    a, b = abs(a), abs(b)
    if a == 0 or b == 0:
        return a | b
    shift = 0
    while (a | b) & 1 == 0:
        a, b, shift = a >> 1, b >> 1, shift + 1
    while a & 1 == 0:
        a >>= 1
    while b:
        while b & 1 == 0:
            b >>= 1
        a, b = min(a, b), abs(a - b)
    return a << shift
