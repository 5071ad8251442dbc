from collections import deque


class Fifo(deque):
    def enqueue(self, item):
        self.appendleft(item)
        return True

    def dequeue(self):
        return self.popleft() if self else None

    def size(self):
        return len(self)
