class Plant:
    async def water(self):
        pass
