def gcd(a, b):
    a, b = abs(a), abs(b)
    while a % b != 0:
        a, b = b, a % b
    return b
