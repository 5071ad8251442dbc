class Euclid:
    def gcd(self, a: int, b: int) -> int:
        if b == 0:
            return abs(a)
        return self.gcd(b, a % b)
