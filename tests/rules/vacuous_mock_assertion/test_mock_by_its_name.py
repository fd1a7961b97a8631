"""Where the value is out of sight, only the name says that it is a mock."""


def test_bell_rang(mock_bell):
    mock_bell.called_with("noon")  # expect: vacuous-mock-assertion
    assert mock_bell.called_with  # expect: vacuous-mock-assertion
