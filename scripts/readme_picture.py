"""Print a picture of a real run: `python scripts/readme_picture.py > docs/terminal.svg`."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.text import Text

ARGUMENTS = ["examples/suite", "--errors-only"]
COLUMNS = 108

run = subprocess.run(
    [sys.executable, "-m", "reactlint", *ARGUMENTS],
    cwd=Path(__file__).parent.parent,
    env={"PATH": os.environ["PATH"], "FORCE_COLOR": "1", "COLUMNS": str(COLUMNS)},
    stdout=subprocess.PIPE,
    stderr=subprocess.STDOUT,
    text=True,
)
if run.returncode != 1:
    sys.exit(f"expected findings, but reactlint exited with {run.returncode}:\n{run.stdout}")

console = Console(record=True, width=COLUMNS, file=io.StringIO())
console.print(Text(f"$ reactlint {' '.join(ARGUMENTS)}", style="bold"))
console.print(Text.from_ansi(run.stdout.rstrip()))
picture = console.export_svg(title="reactlint", unique_id="terminal")
# Without its web fonts, the picture loads nothing from the network.
picture = re.sub(r"\s*@font-face \{[^}]*\}", "", picture)
# Some viewers drop the spaces at the start of a line unless they are told not to.
sys.stdout.buffer.write(picture.replace("<svg ", '<svg xml:space="preserve" ', 1).encode())
