from tools import deprecate


class MilvusClient: ...


MilvusClient = deprecate("MilvusClient")(MilvusClient)
