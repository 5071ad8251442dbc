class Queue:
    def __init__(self):
        self.inbox, self.outbox = [], []

    def enqueue(self, item):
        self.inbox.append(item)
        return True

    def dequeue(self):
        if not self.outbox:
            self.inbox, self.outbox = [], self.inbox[::-1]
        return self.outbox.pop() if self.outbox else None

    def size(self):
        return len(self.inbox) + len(self.outbox)
