from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    MOCK_CLASSES,
    Fault,
    Module,
    Site,
    argument,
    called_name,
    callee_of,
    constant,
    is_named,
    member,
    mock_factory,
    resolve,
    rule,
    spec_of,
    value_of,
    words,
)


def _services(module: Module) -> tuple[str, ...]:
    return module.project.settings.core_services


@rule(
    "RL506",
    "warning",
    on=cst.Call,
    screen=words(*MOCK_CLASSES, "create_autospec", "patch", "setattr").only_if(_services),
)
def mocked_core_service(call: Site[cst.Call]) -> Iterator[Fault]:
    """A mock, autospec or patch of one of `core-services`.

    A mock answers at once and in order. The real service's timing is what such a test is there to
    meet.

    ```toml
    [tool.reactlint]
    core-services = ["atlas.Atlas"]
    ```

    ## Flagged
    ```python
    def test_route_is_planned():
        assert plan(MagicMock(spec=Atlas), "alps")
    ```

    ## Instead
    ```python
    def test_route_is_planned():
        assert plan(Atlas(), "alps")
    ```

    ## Left alone
    Mocks of anything else.
    """
    module = call.module
    if not _services(module):
        return
    factory = mock_factory(callee_of(call))
    patches = factory.startswith("patch") or called_name(call) == "pytest.MonkeyPatch.setattr"
    target = (
        argument(call, 0, "target")
        if patches
        else spec_of(call)
        if factory in (*MOCK_CLASSES, "create_autospec")
        else None
    )
    if target is None:
        return
    path = constant(target)
    if isinstance(path, str):
        replaced = [resolve(path, module), resolve(path.rpartition(".")[0], module)]
    else:
        attribute = constant(argument(call, 1)) if patches else None
        replaced = [value_of(target)]
        replaced += [member(replaced[0], attribute)] if isinstance(attribute, str) else []
    if service := next((it for it in replaced if is_named(it, _services(module), module)), None):
        name = service.name.rpartition(".")[2]
        yield Fault(
            call,
            f"`{name}` is a core service, and this replaces it with a mock",
            "use the real one",
        )
