from collections import deque


class Queue:
    def __init__(self):
        self.items = deque()

    def enqueue(self, item):
        self.items.append(item)
        return True

    def dequeue(self):
        return self.items.popleft() if self.items else None

    def size(self):
        return len(self.items)
