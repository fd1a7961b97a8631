"""The project's own methods of a name say what an unknown receiver's method is."""

from unittest.mock import Mock

import pytest
import thermostats
from greenhouse import Bed, Greenhouse, Part


async def test_every_method_of_the_name_is_async():
    Greenhouse().part("vent").open_halfway()  # expect: unawaited-call
    Greenhouse().part("vent").set_angle(30)  # expect: unawaited-call


async def test_nothing_leads_to_the_product(parts):
    parts["vent"].open_halfway()


async def test_one_of_them_is_sync():
    Greenhouse().part("vent").report_state()


async def test_only_heirs_of_a_known_class_count(part: Part):
    part.report_state()  # expect: unawaited-call
    part.dim_slowly()
    with pytest.raises(AttributeError):
        part.open_halfway()


async def test_any_object_may_close():
    Greenhouse().part("window").close()


async def test_arguments_do_not_fit():
    Greenhouse().part("blind").swing_round("east")


async def test_mocks_and_libraries_have_their_own():
    Mock().dim_slowly()
    thermostats.connect().dim_slowly()


async def test_method_that_is_always_dropped_is_left_alone():
    lamp = Greenhouse().part("lamp")
    lamp.dim_slowly()
    lamp.dim_slowly()


async def test_query_that_is_built_in_a_variable():
    Bed().water(2)  # expect: unawaited-call


async def test_request_fails_only_when_it_is_answered(jp_fetch, jp_ws_fetch):
    with pytest.raises(thermostats.HTTPError):
        jp_fetch("api", "vents")  # expect: unawaited-call
    with pytest.raises(ValueError):
        jp_ws_fetch("api", method="BREW")
