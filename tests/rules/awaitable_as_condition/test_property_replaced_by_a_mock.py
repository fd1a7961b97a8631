from unittest.mock import patch


from unittest.mock import PropertyMock
class Door:
    @property
    async def is_open(self): ...
def test_property_replaced_by_a_mock():
    with patch.object(Door, "is_open", new_callable=PropertyMock, return_value=True):
        assert Door().is_open
