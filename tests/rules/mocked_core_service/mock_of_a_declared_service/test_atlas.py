from unittest.mock import MagicMock, patch


from atlas import Atlas


def test_mocks_the_core():
    fake = MagicMock(spec=Atlas)  # expect: mocked-core-service
    with patch("atlas.Atlas.place"):  # expect: mocked-core-service
        assert fake.place


def test_mocks_something_else():
    with patch("smtplib.SMTP") as mail:
        assert mail


def test_patches_a_method_of_the_core(atlas):
    with patch.object(atlas, "place"):  # expect: mocked-core-service
        assert atlas.place
