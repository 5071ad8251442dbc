class Queue:
    def __init__(self):
        self.waiting = {}
        self.ticket = 0

    def enqueue(self, item):
        self.ticket += 1
        self.waiting[self.ticket] = item
        return True

    def dequeue(self):
        if not self.waiting:
            return None
        _, item = self.waiting.popitem()
        return item

    def size(self):
        return len(self.waiting)
