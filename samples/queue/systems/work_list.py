class WorkList:
    def __init__(self):
        self.pending = []

    def enqueue(self, item):
        if item in self.pending:
            return False
        self.pending.append(item)
        return True

    def dequeue(self):
        return self.pending.pop(0) if self.pending else None

    def size(self):
        return len(self.pending)
