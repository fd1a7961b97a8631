class Client:
    async def send(self, msg=None):
        return msg

    async def ready(self):
        return True

    async def close(self):
        self.closed = True


class SyncClient:
    def send(self, msg=None):
        return msg

    def ready(self):
        return True

    def close(self):
        self.closed = True


async def fetch(key=None):
    return key
