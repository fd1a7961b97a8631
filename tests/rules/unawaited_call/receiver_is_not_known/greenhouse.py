import functools


def logged(method):
    @functools.wraps(method)
    async def wrapper(*args):
        return await method(*args)

    return wrapper


class Part:
    pass


class Vent(Part):
    async def open_halfway(self):
        pass

    @logged
    async def set_angle(self, degrees):
        pass

    async def report_state(self):
        pass

    async def swing_round(self):
        pass

    async def close(self):
        pass


class Lamp:
    def report_state(self):
        pass

    async def dim_slowly(self):
        pass


class Watering:
    def __init__(self, litres):
        self.litres = litres

    async def run(self):
        pass

    def __await__(self):
        return self.run().__await__()


class Bed:
    def water(self, litres):
        watering = Watering(litres)
        return watering


class Greenhouse:
    def part(self, name):
        return self.parts[name]
