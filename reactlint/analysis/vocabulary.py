"""Lists every guess that is made from a name. A guess matches whole words of an identifier."""

import re
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


@lru_cache(maxsize=16384)
def words_of(name: str) -> tuple[str, ...]:
    """Return the lower-case words of a name, in `snake_case` or in `camelCase`."""
    return tuple(word.lower() for word in _WORD.findall(name))


class Words:
    """A set of words. `name in words` is True if the name contains one of them.

    An entry such as `wait_closed` matches those two words in a row.
    """

    def __init__(self, listed: str) -> None:
        self._phrases = frozenset(tuple(entry.split("_")) for entry in listed.split())
        self._first_words = frozenset(phrase[0] for phrase in self._phrases)
        self._lengths = sorted({len(phrase) for phrase in self._phrases})

    def holds_at(self, words: tuple[str, ...], start: int, end: int | None = None) -> bool:
        """Return True if an entry begins at `words[start]`, and ends at `end` if that is given."""
        sizes = self._lengths if end is None else [end - start]
        return any(words[start : start + size] in self._phrases for size in sizes)

    def __contains__(self, name: object) -> bool:
        words = words_of(str(name))
        return not self._first_words.isdisjoint(words) and any(
            self.holds_at(words, start) for start in range(len(words))
        )

    def start(self, name: str) -> bool:
        """Return True if a name starts with one of the words."""
        return self.holds_at(words_of(name), 0)

    def end(self, name: str) -> bool:
        """Return True if a name ends with one of the words."""
        words = words_of(name)
        return any(self.holds_at(words, start, len(words)) for start in range(len(words)))


STREAM_TERMINALS = ("emit", "match", "be", "complete", "not_emit", "error")
"""The whole names of the methods that end a `should` chain."""

# These words say what a function does.
TIDYING = Words(
    """abort aclose cancel clean cleanup clear close del delete deregister destroy disconnect
    dispose drop flush flushall flushdb join kill purge quit release remove reset restore rm rmdir
    rmtree shutdown stop teardown tear_down term terminate uninstall unlink unregister unsubscribe
    wait_closed"""
)
STARTING = Words(
    """start spawn launch popen submit serve listen subscribe psubscribe task ensure soon thread
    process connect schedule later callback background subprocess"""
)
CHECKING = Words("assert asserts check checks ensure expect should validate verify warns raises")
POLLING = Words(
    """attempt attempts consistently eventually poll polling polls retries retry retrying
    wait_until"""
)
DENIAL = Words("never no not nothing")
COUNT = Words("count counter")
SIZE = Words("count len length pending qsize size")
POLLER = Words("backoff until wait")
JOINING = Words("gather join result settle wait")
PROBING = Words(
    """available can connect detect has import installed is ping probe reachable running supported
    supports try version"""
)
READING = Words("fetch find get load next query read receive recv result search wait")
RECEIVING = Words("anext readline receive recv")
SENDING = Words("add create emit insert notify post publish put send sendall submit write")
SETTING = Words("save set update")
REQUESTING = Words("acquire allow allowed consume hit")
QUESTION = Words("can has is may")
WAITING = Words("communicate gather until wait")
OPEN_ENDED = Words(
    """accept acquire blmove blpop brpop consume forever get_message listen loop read readline run
    serve xread xreadgroup"""
)
AWAITABILITY_CHECK = Words(
    """is_async is_awaitable is_coro is_coroutine is_future isawaitable iscoroutine
    iscoroutinefunction isfuture"""
)
RECOVERING = Words("catch fall_back fallback falls_back recover recovers resume resumes")

# These words say what an object is.
TEST_SUPPORT = Words("test testing testkit tests testutil testutils")
TEST_CLASS = Words("test test_base test_case test_mixin tests tests_mixin")
SWITCHED_OFF = Words("broken_test disabled_test dont_test notest skip_test todo_test x xtest")
BENCHMARK = Words("benchmark benchmarks perf performance")
LOGGER = Words("log logger logging")
EVENT_LOOP = Words("ioloop loop")
EVENT = Words("event")
SCHEDULER = Words("scheduler")
TASK = Words("task")
MOCK = Words("mock mocked")
MODE = Words("async asynchronous await background block blocking defer lazy nowait sync wait")
OPTIONS = Words("options")
ONCE = Words("once")

# These words are about time.
DEADLINE = Words("deadline fail_after fail_at move_on timeout")
IO_ERROR = Words(
    "cancelled client closed connect connection disconnected http os response server status timeout"
)
TIMEOUT_ERROR = Words("timeout too_slow")
VIRTUAL_LOOP = Words(
    """aiofastforward autojump looptime mock_clock sleepfake solipsism virtual_clock
    virtual_time_event_loop virtual_time_loop"""
)
FAKE_CLOCK = Words(
    """fake_clock fake_time freeze_clock frozen_clock frozen_time manual_clock manual_time
    mock_clock mock_time test_scheduler virtual_clock virtual_time"""
)
TIMESTAMP = Words(
    """age at atime created ctime date datetime duration elapsed idle last latency modified
    monotonic mtime now perf_counter pttl stamp t time times timestamp ts ttl updated"""
)
JUST_NOW = Words("created last modified stamp timestamp updated")
DURATION = Words("age duration elapsed latency uptime")
STOPWATCH = Words("measure profile span stopwatch time timed timeit timer timing trace")
EXPIRY = Words(
    """cooldown ex exat expiration expire expireat expired expires expiry hexpire hexpireat hpexpire
    hpexpireat idle_time lease_time lease_timeout leases lifetime max_age max_idle maxage min_idle
    pexpire pexpireat psetex pttl px pxat recovery_timeout recycle refill reset_timeout retention
    rotation setex ttl window_seconds"""
)
PACING = Words(
    """backoff call_at call_later cooldown countdown debounce delay eta every freq frequency
    heartbeat interval keep_alive keepalive period periodic rate_limit throttle tick timeout
    timer"""
)
ONE_AT_A_TIME = Words("benchmark serial timing xdist_group")

# These words name states.
ENDING = Words("cancelled close closed done exit failed finished returncode stopped")
NOT_BEGUN = Words("enqueued pending queued")
LIVENESS = Words("active alive connected is_open pending running waiting")
HAS_HAPPENED = Words("await_count call_count called cancelled closed collected done is_set stopped")

# These words are about data stores.
WRITE = Words("create delete insert put save update upsert write")
QUERY = Words("query search")
BARRIER = Words(
    """await barrier catch commit consistency consistent converge drain eventually flush idle
    indexed poll propagate quiesce ready refresh reindex retry settle settled sync until wait"""
)
CONSISTENT_STORE = Words("conn connection cursor db fake memory mock session sql sqlite")
TRANSACTION = Words("atomic transaction tx txn")
NOT_FOUND = Words("does_not_exist index_error key_error not_found stop_iteration")
RELOADING = Words("refresh")
METADATA = Words("dimension response_info response_metadata status_code took usage")
STAND_IN = Words("dummy fake mock mocked mocker patch setattr stub")
TRANSPORT = Words("aiohttp botocore grpc http httpx requests transport urllib")
FAKE_SERVER = Words(
    """aioresponses cassette httpretty httpserver httpx_mock pook requests_mock responses respx
    vcr"""
)

# These words mark flaky tests that are switched off.
CI = Words("buildkite ci circleci github_actions jenkins_url tf_build travis")
FLAKINESS = Words(
    """fails_randomly fails_sometimes flakes flakey flakiness flaky intermittent intermittently race
    races racey racy randomly_fail randomly_fails sometimes_fails sporadic sporadically unreliable
    unstable"""
)
