import asyncio

from reactivex import Observable, Subject


class Depot:
    def __init__(self):
        self._scans = Subject()
        self.sent = []

    @property
    def scans(self) -> Observable[str]:
        return self._scans

    async def dispatch(self, parcel):
        asyncio.get_running_loop().call_later(0.01, self._send, parcel)

    def _send(self, parcel):
        self.sent.append(parcel)
        self._scans.on_next(parcel)
