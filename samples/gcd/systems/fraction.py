from fractions import Fraction


def gcd(a, b):
    if b == 0:
        return abs(a)
    return abs(b) // Fraction(a, b).denominator
