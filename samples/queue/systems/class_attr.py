class Queue:
    items = []

    def enqueue(self, item):
        self.items.append(item)
        return True

    def dequeue(self):
        return self.items.pop(0) if self.items else None

    def size(self):
        return len(self.items)
