class Handle:
    def __await__(self):
        return self.wait().__await__()

    async def wait(self):
        pass


class Query:
    def __await__(self):
        return self.execute().__await__()

    async def execute(self):
        pass


class Yard:
    def saw(self):
        return Handle()

    def clear(self):
        return Query()

    def store(self, is_new) -> "Query | Revision":
        if is_new:
            return Query()
        return Revision()


class Revision(Query):
    pass
