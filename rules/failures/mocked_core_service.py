from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Fault,
    Kind,
    Module,
    Site,
    Value,
    is_named,
    member,
    patch_at,
    resolve,
    rule,
    value_of,
    words,
)


def _services(module: Module) -> tuple[str, ...]:
    return module.project.settings.core_services


@rule(
    "RL506",
    "warning",
    on=cst.Call,
    screen=words("*Mock", "create_autospec", "patch", "setattr").only_if(_services),
)
def mocked_core_service(call: Site[cst.Call]) -> Iterator[Fault]:
    """Checks for a mock, autospec or patch of a class that is listed in `core-services`.

    ```toml
    [tool.reactlint]
    core-services = ["atlas.Atlas"]
    ```

    ## Why is this bad?
    A mock answers at once and in order. It hides the delays and the reordering of the real service,
    which are what such a test should exercise.

    ## Example
    ```python
    def test_route_is_planned():
        assert plan(MagicMock(spec=Atlas), "alps")
    ```

    ## Use instead
    ```python
    def test_route_is_planned():
        assert plan(Atlas(), "alps")
    ```

    ## What is not reported
    - Any mock, if `core-services` is not set.
    - A mock of another class: `MagicMock(spec=Compass)`.
    - A mock that names no class: `MagicMock()`.
    """
    module = call.module
    if not _services(module):
        return
    services = (value for value in _replaced_by(call) if is_named(value, _services(module), module))
    if service := next(services, None):
        name = service.name.rpartition(".")[2]
        yield Fault(
            call,
            f"`{name}` is a core service, and this replaces it with a mock",
            "use the real service",
        )


def _replaced_by(call: Site[cst.Call]) -> list[Value]:
    """Return the spec of a mock, or else what is patched and its owner."""
    made = value_of(call)
    if patch := patch_at(call):
        if patch.owner:
            owner = value_of(patch.owner)
        else:
            owner = resolve(patch.path.rpartition(".")[0], call.module)
        return [member(owner, patch.name), owner]
    return (
        [made.within()] if made.kind in (Kind.MOCK, Kind.ASYNC_MOCK) and made.site == call else []
    )
