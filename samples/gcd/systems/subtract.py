def gcd(a, b):
    a, b = abs(a), abs(b)
    while b != 0:
        if a > b:
            a -= b
        else:
            b -= a
    return a
