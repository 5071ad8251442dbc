class Queue:
    def __init__(self):
        self.slots = {}
        self.head = self.tail = 0

    def enqueue(self, item):
        self.slots[self.tail] = item
        self.tail += 1
        return True

    def dequeue(self):
        if not self.slots:
            return None
        while self.slots.get(self.head) is None:
            self.head += 1
        return self.slots.pop(self.head)

    def size(self):
        return len(self.slots)
