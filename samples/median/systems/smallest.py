from heapq import nsmallest


class Summary:
    def median(self, values):
        if not values:
            raise ValueError("need at least one value")
        half = nsmallest(len(values) // 2 + 1, values)
        return half[-1] if len(values) % 2 else sum(half[-2:]) / 2
