import menus
import pytest


class Kitchen:
    async def _cook(self, recipe): ...

    def forward(self, dish):
        return self._cook(dish)

    def look_up(self, dish):
        return self._cook(menus.find(dish))

    def send(self, dish):
        if self.is_shut:
            raise ConnectionError(dish)
        return self._cook(dish)


async def test_unknown_code_may_raise_first():
    with pytest.raises(menus.MenuError):
        Kitchen().look_up("pie")


async def test_visible_raise_comes_first():
    with pytest.raises(ConnectionError):
        Kitchen().send("pie")


async def test_only_the_awaited_work_can_raise():
    with pytest.raises(menus.MenuError):
        Kitchen().forward("pie")  # expect: unawaited-call
    with pytest.raises(TimeoutError):
        Kitchen().look_up("pie")  # expect: unawaited-call
