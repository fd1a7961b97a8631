"""A client is known by the name that it is imported under."""

from pymilvus import MilvusClient as Vectors


def test_client_is_known_by_its_imported_name():
    client = Vectors("http://localhost:19530")
    client.create_collection("seeds", dimension=2)
    client.insert("seeds", [])
    assert client.query("seeds")  # expect: query-after-write
