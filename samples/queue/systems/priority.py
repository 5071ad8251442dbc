import heapq
import random


class Queue:
    def __init__(self):
        self.heap = []

    def enqueue(self, item, priority=0):
        # The tie-breaker keeps items from being compared.
        heapq.heappush(self.heap, (priority, random.random(), item))
        return True

    def dequeue(self):
        return heapq.heappop(self.heap)[-1] if self.heap else None

    def size(self):
        return len(self.heap)
