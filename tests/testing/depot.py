"""The product that the manual's examples test."""

import asyncio
import queue
import socket
import threading
import time
from types import SimpleNamespace

from reactivex.subject import Subject


class Depot:
    """The product. If broken, it sends only parcels with no address, and keeps bad time."""

    def __init__(self, is_broken):
        self._is_broken, self._lifetime = is_broken, 60 if is_broken else 3600
        self.table, self.reserved, self._workers = {}, set(), []
        self.scans, self.jobs, self.receipts = Subject(), asyncio.Queue(), queue.Queue()
        self.notify, self.arrivals = lambda parcel: None, None

    async def dispatch(self, parcel):
        async def send_soon():
            await asyncio.sleep(0)
            if is_accepted:
                self._send(parcel)
                self.jobs.put_nowait(SimpleNamespace(parcel=parcel, done=True))

        if is_accepted := self._accept(parcel):
            self.jobs.put_nowait(SimpleNamespace(parcel=parcel, done=False))
            if self.arrivals:
                await self.arrivals.asend(parcel)
        self._workers.append(asyncio.create_task(send_soon()))
        return self._workers[-1]

    def dispatch_in_thread(self, parcel):
        if self._accept(parcel):
            threading.Timer(0.005, self._send, [parcel]).start()

    def _accept(self, parcel):
        if is_accepted := bool(parcel) != self._is_broken:
            self.scans.on_next("queued")
        return is_accepted

    def _send(self, parcel):
        self.table[parcel] = "sent"
        self.scans.on_next("sent")
        self.receipts.put(parcel)
        self.notify(parcel)

    async def count(self):
        return len(self.table)

    async def follow_scans(self):
        scans = asyncio.Queue()
        with self.scans.subscribe(scans.put_nowait):
            while True:
                yield await scans.get()

    def serve_in_thread(self):
        self._listener = socket.socket()
        self._listener.bind(("127.0.0.1", 0))

        def serve():
            self._listener.listen()
            with self._listener, self._listener.accept()[0] as connection:
                connection.sendall(b"closed\n" if self._is_broken else b"ready\n")

        server = threading.Timer(0.005, serve)
        server.daemon = True
        server.start()
        return self._listener.getsockname()

    async def reserve(self, parcel, sleep):
        self.reserved.add(parcel)
        await sleep(self._lifetime)
        self.reserved.remove(parcel)

    def print_label(self):
        expiry = time.time() + self._lifetime
        return SimpleNamespace(is_valid=lambda: time.time() < expiry)
