"""Today's date, as text, is still a fresh truncated read."""
from datetime import date


def test_entry_has_a_day(ledger):
    entry = ledger.add("tea")
    assert entry["day"] == date.today().isoformat()  # expect: clock-read-twice
