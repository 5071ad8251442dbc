class Statistics:
    def median(self, values):
        def rank(x):
            return sum(v < x for v in values)

        return max(x for x in values if rank(x) <= len(values) // 2)
