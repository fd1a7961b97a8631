class Request:
    async def run(self):
        pass

    def __await__(self):
        return self.run().__await__()


class Client:
    def add(self, entry):
        return Request()

    def batch(self):
        return Client()

    async def __aenter__(self):
        return self

    async def __aexit__(self, *error):
        pass


class Handler:
    def __getattr__(self, name):
        return self.commands[name]


class PollHandler(Handler):
    def skip_maker(self, code):
        pass
