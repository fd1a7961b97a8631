import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from lsp_client import Editor
from support import COMMAND, DROPPED, DROPS_HEAT, OVEN, REPOSITORY, SLEEPY


@pytest.fixture
def editor(project):
    editor = Editor(COMMAND, project.root)
    yield editor
    assert editor.close() == 0


def codes(diagnostics):
    return [diagnostic["code"] for diagnostic in diagnostics]


def applied(text, action):
    lines = text.splitlines(keepends=True)
    [[edit]] = action["edit"]["changes"].values()
    start, end = edit["range"]["start"], edit["range"]["end"]
    line = lines[start["line"]]
    lines[start["line"]] = line[: start["character"]] + edit["newText"] + line[end["character"] :]
    return "".join(lines)


def test_diagnostics_follow_the_unsaved_buffer(editor):
    [found] = editor.open("test_a.py", SLEEPY.replace("time.s", '"😀\f"; time.s'))
    assert found["range"] == {
        "start": {"line": 5, "character": 11},
        "end": {"line": 5, "character": 26},
    }
    assert found["relatedInformation"][0]["location"]["range"]["start"]["line"] == 6
    assert codes(editor.change("test_a.py", "def test_typing(\n" + SLEEPY)) == ["RL900", "RL201"]
    assert editor.open("product.py", SLEEPY) == []
    editor.notify("textDocument/didClose", textDocument=editor.document("test_a.py"))
    assert editor.diagnostics() == []


def test_a_finding_has_a_quick_fix_an_ignore_action_and_a_hover(editor):
    text = DROPPED.replace("\n", "\r\n")
    [found] = editor.open("test_a.py", text)
    document = editor.document("test_a.py")
    hover = editor.request(
        "textDocument/hover", textDocument=document, position=found["range"]["start"]
    )
    assert hover["contents"]["value"].startswith("# RL102 unawaited-call")
    fix, ignore = editor.request(
        "textDocument/codeAction",
        textDocument=document,
        range=found["range"],
        context={"diagnostics": []},
    )
    assert applied(text, fix) == text.replace("    asyncio", "    await asyncio")
    assert "    # reactlint: ignore[unawaited-call]\r\n" in applied(text, ignore)
    assert editor.change("test_a.py", applied(text, ignore)) == []


def test_changed_modules_settings_and_baselines_are_noticed(project, editor):
    text = "import shop\nasync def test_a():\n    shop.fire()\n"
    project.write({"test_a.py": text, "shop.py": "def       fire(): ..."})
    assert editor.open("test_a.py", text) == []
    project.write({"shop.py": "async def fire(): ..."})
    editor.notify("workspace/didChangeWatchedFiles", changes=[])
    assert codes(editor.diagnostics()) == ["RL102"]
    project.write({"reactlint.toml": 'ignore = ["RL102"]'})
    assert editor.change("test_a.py", text) == []
    project.write({"reactlint.toml": "ignor = []"})
    assert editor.change("test_a.py", text) == []
    assert "did you mean `ignore`" in editor.messages[-1]["params"]["message"]
    project.write({"reactlint.toml": ""})
    assert codes(editor.change("test_a.py", text)) == ["RL102"]
    project.lint(write_baseline=True)
    assert editor.change("test_a.py", text) == []


def test_a_new_environment_and_a_new_package_are_noticed(project, editor):
    assert editor.open("test_a.py", DROPS_HEAT) == []
    project.install({})
    assert editor.change("test_a.py", DROPS_HEAT) == []
    assert editor.messages[-1]["params"]["message"] == f"Environment: {project.root / '.venv'}"
    project.install({"oven.py": OVEN})
    assert codes(editor.change("test_a.py", DROPS_HEAT)) == ["RL102"]


def change(editor, version, text):
    document = {**editor.document("test_a.py"), "version": version}
    editor.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])


def actions(editor, only):
    start = {"line": 0, "character": 0}
    return editor.request(
        "textDocument/codeAction",
        textDocument=editor.document("test_a.py"),
        range={"start": start, "end": start},
        context={"diagnostics": [], "only": only},
    )


@pytest.mark.parametrize("kind", ["source", "source.fixAll", "source.fixAll.reactlint"])
def test_fix_all_applies_the_safe_fixes_to_the_latest_text(editor, kind):
    editor.open("test_a.py", "")
    text = "import time\n" + DROPPED + '    time.sleep(1)\n    "😀"; asyncio.sleep(2)'
    change(editor, 1, text)
    [action] = actions(editor, [kind])
    [edits] = action["edit"]["changes"].values()
    assert [
        (*edit["range"]["start"].values(), *edit["range"]["end"].values(), edit["newText"])
        for edit in edits
    ] == [
        (5, 0, 6, 0, "    await asyncio.sleep(1)\n"),
        (7, 0, 7, 26, '    "😀"; await asyncio.sleep(2)'),
    ]
    assert actions(editor, ["source.fixAll.other"]) == []


def test_a_burst_of_edits_is_linted_once(project):
    def framed(method, **params):
        body = json.dumps({"jsonrpc": "2.0", "method": method, **params})
        return f"Content-Length: {len(body)}\r\n\r\n{body}"

    document = {"uri": (project.root / "test_a.py").as_uri(), "version": 0}
    opened = {**document, "languageId": "python", "text": ""}
    edit = {"textDocument": document, "contentChanges": [{"text": DROPPED}]}
    hover = {"textDocument": document, "position": {"line": 0, "character": 0}}
    messages = [
        framed("initialize", id=1, params={"capabilities": {}}),
        framed("textDocument/didOpen", params={"textDocument": opened}),
        *[framed("textDocument/didChange", params=edit)] * 20,
        framed("textDocument/hover", id=2, params=hover),
        framed("exit"),
    ]
    # With a pause that never ends, only the request makes the server lint.
    start = "import reactlint.server as s, reactlint.__main__ as m; s._SECONDS_BETWEEN_BURSTS = 1e6; m.run()"
    command = [sys.executable, "-c", start, "server", "--stdio"]
    done = subprocess.run(
        command, input="".join(messages).encode(), capture_output=True, check=False
    )
    assert (done.stdout.count(b"publishDiagnostics"), done.stdout.count(b'"RL102"')) == (2, 1)
    assert done.returncode == 1  # It was told to exit, but not to shut down.


def test_a_note_is_logged_once(project, editor):
    project.write({"testkiln.py": "def test_a(:"})
    editor.open("testkiln.py", "")
    editor.change("testkiln.py", "")
    [logged] = [
        message["params"] for message in editor.messages if message["method"] == "window/logMessage"
    ]
    assert logged["message"].startswith("testkiln.py: line 1")


@pytest.mark.parametrize("opted_in", [False, True])
def test_plugins_load_only_when_the_editor_opts_in(project, opted_in):
    plugin = (REPOSITORY / "examples" / "house_rules" / "redundant_ping.py").read_text()
    project.write(
        {"reactlint.toml": 'plugins = ["p.py"]', "p.py": plugin + "print(open('ran', 'w'))"}
    )
    editor = Editor(COMMAND, project.root, {"loadPlugins": opted_in})
    assert codes(editor.open("test_a.py", SLEEPY)) == ["RL201"]
    assert (editor.close(), (project.root / "ran").exists()) == (0, opted_in)


@pytest.mark.live
@pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim 0.11 or newer")
def test_the_manuals_neovim_recipe_works(project, monkeypatch):
    recipe = re.search(
        r"```lua\n(.*?)```", (REPOSITORY / "docs" / "editors.md").read_text(), re.DOTALL
    )[1]
    drive = """
        vim.cmd.edit("test_a.py")
        assert(vim.wait(20000, function() return #vim.diagnostic.get(0) == 1 end))
        vim.api.nvim_win_set_cursor(0, {5, 4})
        vim.lsp.buf.code_action({apply = true, filter = function(action) return action.isPreferred end})
        assert(vim.wait(20000, function() return #vim.diagnostic.get(0) == 0 end))
        vim.cmd.write()
    """
    project.write({"init.lua": recipe, "drive.lua": drive, "test_a.py": DROPPED})
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    subprocess.run(
        ["nvim", "--headless", "-i", "NONE", "-u", "init.lua", "-l", "drive.lua"], check=True
    )
    assert "await asyncio.sleep(1)" in project.read("test_a.py")
