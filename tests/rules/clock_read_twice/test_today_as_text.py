"""Today's date, as text, is still a fresh truncated read."""
from datetime import date


def test_comparison_with_today_as_text_may_straddle_midnight(ledger):
    entry = ledger.add("tea")
    assert entry["day"] == date.today().isoformat()  # expect: clock-read-twice
