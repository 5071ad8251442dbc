class Node:
    def __init__(self, item):
        self.item = item
        self.next = None


class LinkedQueue:
    def __init__(self):
        self.head = self.tail = Node(None)
        self.count = 0

    def enqueue(self, item):
        self.tail.next = Node(item)
        self.tail = self.tail.next
        self.count += 1
        return True

    def dequeue(self):
        if self.head is self.tail:
            return None
        self.head = self.head.next
        self.count -= 1
        return self.head.item

    def size(self):
        return self.count
