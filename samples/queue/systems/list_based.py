class Queue(list):
    def enqueue(self, item):
        self.append(item)
        return True

    def dequeue(self):
        return self.pop(0) if self else None

    def size(self):
        return len(self)
