"""Its future is resolved when the script runs, so an await here would hang."""

from collections.abc import Awaitable


class Script:
    def add(self, command) -> Awaitable[int]:
        self._commands.append(command)
        return command.result

    def upload(self, path) -> Awaitable[int]:
        return self.add(Upload(path))

    def run(self) -> Awaitable[int]:
        return self._runner.run(self._commands)


async def test_queued_command_may_be_dropped_but_the_run_may_not(store):
    script = Script()
    script.upload("a")
    script.run()  # expect: unawaited-call
    assert store.holds("a")
