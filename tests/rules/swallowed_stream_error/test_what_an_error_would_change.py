import pytest
import reactivex
from reactivex import Observer, Subject
from reactivex import operators as ops


def test_an_error_gives_the_expected_silence(hives):
    kilos = []
    hives.pipe(ops.filter(bool)).subscribe(kilos.append, on_error=print)  # expect: swallowed-stream-error
    assert kilos == []


def test_the_list_comes_only_on_completion(hives):
    kilos = []
    hives.pipe(ops.to_list()).subscribe(kilos.append, on_error=print)
    assert kilos == [[20]]


def test_the_test_feeds_each_item():
    hives, kilos = Subject(), []
    hives.pipe(ops.map(abs)).subscribe(kilos.append, on_error=print)
    hives.on_next(-20)
    assert kilos == [20]


def test_an_error_is_expected(scheduler, explode):
    reactivex.empty().subscribe(explode, on_error=print, scheduler=scheduler)
    with pytest.raises(OSError):
        scheduler.start()


def test_an_observer_drops_the_error(hives):
    class Deaf(Observer):
        def on_error(self, error):
            pass

    hives.pipe(ops.map(abs)).subscribe(Deaf())  # expect: swallowed-stream-error


def test_completion_is_recorded_by_a_function(depot):
    ended = []

    def on_completed():
        ended.append(True)

    reactivex.create(depot.scan).subscribe(on_error=lambda error: None, on_completed=on_completed)
    assert ended


def test_completion_is_recorded_by_a_mock(depot, ended):
    reactivex.create(depot.scan).subscribe(on_error=lambda error: None, on_completed=ended)
    ended.assert_called_once()


def test_stream_is_known_only_by_its_keywords(depot):
    seen = []
    depot.scans.subscribe(on_next=seen.append, on_error=lambda error: None)  # expect: swallowed-stream-error
    assert seen == ["sent"]


def test_catch_goes_on_with_a_live_stream(depot):
    assert reactivex.create(depot.scan).pipe(ops.catch(depot.spare_scans), ops.to_list()).run() == ["sent"]


def test_catch_of_another_library(angler):
    assert angler.catch(reactivex.empty()) == "trout"
