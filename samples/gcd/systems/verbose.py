def gcd(a, b):
    a, b = abs(a), abs(b)
    while b:
        quotient, rest = divmod(a, b)
        print(f"{a} = {quotient} * {b} + {rest}")
        a, b = b, rest
    return a
