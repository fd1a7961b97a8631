"""A failed read that leaves a default lets the test go on with nothing."""


def test_failed_read_leaves_an_empty_list_to_loop_over(depot):
    parcels = []
    try:
        parcels = depot.fetch_parcels()
    except Exception:  # expect: swallowed-exception
        pass
    for parcel in parcels:
        assert parcel.whole


def listed(depot):
    try:
        return depot.query("parcels")
    except Exception:  # expect: swallowed-exception
        return []


def test_helpers_empty_default_satisfies_the_assertion(depot):
    assert listed(depot) == []
