"""Where the value is out of sight, only the name says that it is a mock."""


def test_fixture_named_mock_is_taken_for_a_mock(mock_bell):
    mock_bell.called_with("noon")  # expect: vacuous-mock-assertion
    assert mock_bell.called_with  # expect: vacuous-mock-assertion
