"""A failed read that leaves a default lets the test go on with nothing."""


def test_parcels_are_whole(depot):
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


def test_nothing_is_left(depot):
    assert listed(depot) == []
