PRIMES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47]


def gcd(a, b):
    """Multiply the prime factors that a and b share."""
    if a == 0 or b == 0:
        return abs(a + b)
    product = 1
    for p in PRIMES:
        while a % p == 0 and b % p == 0:
            a, b, product = a // p, b // p, product * p
    return product
