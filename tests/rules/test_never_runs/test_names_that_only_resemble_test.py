class TestAbacus:
    def test_misspelt_method_that_is_called_is_left_alone(self):
        self.tst_shared()

    def tst_shared(self):
        assert 1 + 1 == 2

    def rest_of_the_beads(self):
        assert self.beads

    def tes_builds_beads(self):
        return [1, 2]

    def tesdSubtracts(self):  # expect: test-never-runs
        assert 2 - 1 == 1

    def _test_is_switched_off(self):
        assert 2 - 1 == 0

    async def Test_carries(self, abacus):  # expect: test-never-runs
        assert await abacus.carry()


class ChecksOfNoSuite:
    def tset_value(self):
        assert self.value == 1
