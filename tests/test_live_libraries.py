"""The tables against the real libraries, and `query-after-write` against a real server."""

import fnmatch
import inspect
import pkgutil
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from reactlint.rules.consistency._call_patterns import split
from reactlint.rules.consistency._stores import built_in_stores
from support import REPOSITORY

from reactlint.inference import libraries
from reactlint.testing import eventually

pytestmark = pytest.mark.live

CASES = sorted((REPOSITORY / "tests/rules").glob("[!_]*/[!_.]*"))
DESCRIBED = sorted(libraries.table_files().keys() - {"pytest"})
# Where each store's methods are defined, in the order of stores.toml.
SURFACES = [
    "elasticsearch.Elasticsearch elasticsearch.client.IndicesClient",
    "elasticsearch.dsl.Document elasticsearch.dsl.Search elasticsearch.dsl.Index",
    "opensearchpy.OpenSearch opensearchpy.client.indices.IndicesClient opensearchpy.Transport",
    "opensearchpy.Document opensearchpy.Search opensearchpy.Index",
    "meilisearch.Client meilisearch.index.Index meilisearch_python_sdk.Client meilisearch_python_sdk.index.Index",
    "meilisearch.Client meilisearch.index.Index meilisearch_python_sdk.Client meilisearch_python_sdk.index.Index",
    "algoliasearch.search.client.SearchClientSync",
    "algoliasearch.search.client.SearchClientSync",
    "pysolr.Solr",
    "pysolr.Solr",
    "pinecone.Pinecone pinecone.Index",
    "pinecone.Pinecone pinecone.Index",
    "pymilvus.MilvusClient",
    "pymilvus.Collection",
    "dynamodb",
    "pynamodb.models.Model",
    "azure.search.documents.SearchClient azure.search.documents.indexes.SearchIndexClient",
    "couchbase.cluster.Cluster couchbase.bucket.Bucket couchbase.scope.Scope couchbase.collection.Collection",
    "qdrant_client.QdrantClient",
    "pymongo.MongoClient pymongo.database.Database pymongo.collection.Collection",
    "pymongo.MongoClient pymongo.database.Database pymongo.collection.Collection",
]
ALGOLIA_3 = {"init_index", "find_object", "multiple_queries", "wait", "wait_task"}
ARGUMENTS = {
    "elasticsearch.Elasticsearch.index": "refresh index",
    "elasticsearch.Elasticsearch.get": "realtime",
    "opensearchpy.OpenSearch.index": "refresh params",
    "algoliasearch.search.client.SearchClientSync.save_objects": "wait_for_tasks index_name",
    "pysolr.Solr.add": "commit softCommit",
    "pysolr.Solr.__init__": "always_commit",
    "pymilvus.MilvusClient": "consistency_level collection_name schema",
    "pynamodb.models.Model.get": "consistent_read",
    "couchbase.options.QueryOptions": "scan_consistency consistent_with",
    "qdrant_client.QdrantClient.upload_points": "wait collection_name",
    "qdrant_client.QdrantClient.__init__": "path",
    "pymongo.collection.Collection.with_options": "read_preference",
    "pymongo.collection.Collection.aggregate": "session",
}


def imported(name):
    pytest.importorskip(name.partition(".")[0])
    return pkgutil.resolve_name(name)


def source_of(cls):
    """Return the source file of a class's methods, as the class may claim another module."""
    methods = filter(inspect.isfunction, vars(cls).values())
    return Path(inspect.getfile(next(methods, cls))).read_text()


def agrees(owner, member, kind):
    found = getattr(owner, member, None)
    if found is None:
        # Made at run time, or there on another platform or Python.
        is_a_path = owner.__name__.endswith("Path")
        return is_a_path or (inspect.isclass(owner) and member in source_of(owner))
    if inspect.iscoroutinefunction(found) or kind == "coroutine":
        return inspect.iscoroutinefunction(found) and kind == "coroutine"
    is_motors = getattr(found, "is_async_method", None) is True
    return kind == "future" or not is_motors


@pytest.fixture(scope="module")
def django_apps():
    """Set Django up, because its models cannot be imported before that."""
    apps = [f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions")]
    imported("django.conf.settings").configure(INSTALLED_APPS=apps)
    imported("django.setup")()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("package", DESCRIBED)
def test_a_table_agrees_with_its_library(package, request):
    if package == "django":
        request.getfixturevalue("django_apps")
    checked, wrong = 0, []
    for name, result in libraries.table(package).items():
        owner, _, member = name.rpartition(".")
        is_invented = any(
            word in name
            for word in ("Pair", "Operator", ":base", "BaseContext", "RLock", "threading.Lock")
        )
        if is_invented or result in (name, "unknown") or result.startswith("property"):
            continue
        checked += 1
        if not agrees(imported(owner), member, result.split()[0]):
            wrong.append((name, result))
    assert (checked > 0, wrong) == (True, [])


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.name}")
def test_a_case_keeps_its_findings_with_the_libraries_in_sight(project, case):
    (shutil.copytree if case.is_dir() else shutil.copy)(case, project.root / case.name)
    project.write({f"{case.name}/setup.cfg": ""} if case.is_dir() else {})
    assert project.found(environment=sys.prefix) == project.found(environment=False)


def methods_of(surface):
    if surface != "dynamodb":
        return {name for cls in surface.split() for name in dir(imported(cls))}
    keys = {"aws_access_key_id": "-", "aws_secret_access_key": "-", "region_name": "eu-north-1"}
    resource = imported("boto3").resource("dynamodb", **keys)
    return {
        name
        for owner in (resource, resource.meta.client, type(resource.Table("t")))
        for name in dir(owner)
    }


@pytest.mark.parametrize(
    ("store", "surface"),
    list(zip(built_in_stores(), SURFACES, strict=True)),
    ids=lambda store: getattr(store, "name", ""),
)
def test_a_stores_methods_exist(store, surface):
    methods = methods_of(surface)
    patterns = (
        *store.writes,
        *store.lagged_reads,
        *store.direct_reads,
        *store.barriers,
        *store.handles,
    )
    names = {split(pattern)[0].removeprefix("indices.") for pattern in patterns} - ALGOLIA_3
    assert all(callable(imported(name)) for name in names if "." in name)
    assert [
        name for name in sorted(names) if "." not in name and not fnmatch.filter(methods, name)
    ] == []


@pytest.mark.parametrize("function", ARGUMENTS)
def test_a_stores_arguments_exist(function):
    source = inspect.getsource(imported(function))
    assert [name for name in ARGUMENTS[function].split() if name not in source] == []


@pytest.fixture
def meilisearch_url(tmp_path):
    pytest.importorskip("meilisearch")
    if not shutil.which("meilisearch"):
        pytest.skip("needs the meilisearch server")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = ["meilisearch", "--no-analytics", "--http-addr", address]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            for attempt in eventually(60):
                with attempt, socket.socket() as probe:
                    assert probe.connect_ex(("127.0.0.1", int(address.partition(":")[2]))) == 0
            yield f"http://{address}"
        finally:
            server.terminate()


def test_the_flagged_read_is_stale_and_the_advised_one_is_not(project, meilisearch_url):
    source = f"""
        import meilisearch, pytest

        PLANTS = [{{"id": number, "name": f"heather {{number}}"}} for number in range(20_000)]

        @pytest.fixture
        def flora(request):
            client = meilisearch.Client("{meilisearch_url}")
            client.wait_for_task(client.create_index(request.node.name).task_uid)
            return client.index(request.node.name)

        def test_flagged(flora):
            flora.add_documents(PLANTS)
            assert flora.search("heather")["hits"]

        def test_advised(flora):
            flora.wait_for_task(flora.add_documents(PLANTS).task_uid, timeout_in_ms=60_000)
            assert flora.search("heather")["hits"]
    """
    project.write({"test_flora.py": source})
    assert [(finding.function, finding.code) for finding in project.lint().findings] == [
        ("test_flagged", "RL401")
    ]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-rA"], capture_output=True, text=True, check=False
    )
    assert "FAILED test_flora.py::test_flagged - assert []" in done.stdout
    assert "PASSED test_flora.py::test_advised" in done.stdout
