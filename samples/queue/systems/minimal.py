class Queue:
    def __init__(self):
        self.items = []

    def enqueue(self, item):
        self.items.append(item)
        return True

    def dequeue(self):
        return self.items.pop(0)

    def size(self):
        return len(self.items)
