from unittest.mock import MagicMock, patch


from atlas import Atlas


def test_mocks_the_core():
    fake = MagicMock(spec=Atlas)  # expect: mocked-core-service
    with patch("atlas.Atlas.place"):  # expect: mocked-core-service
        assert fake.place


def test_mocks_something_else():
    with patch("smtplib.SMTP") as mail:
        assert mail
