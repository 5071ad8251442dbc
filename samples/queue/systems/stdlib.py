from queue import Empty, SimpleQueue


class Queue:
    def __init__(self):
        self._queue = SimpleQueue()

    def enqueue(self, item):
        self._queue.put(item)
        return True

    def dequeue(self):
        try:
            return self._queue.get_nowait()
        except Empty:
            return None

    def size(self):
        return self._queue.qsize()
