"""docs/running/shell.md, run line by line on the demo's sample."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scenewright.cli.demo import SAMPLE
from tests.corpus import program
from tests.projects import contents

GUIDE = (Path(__file__).parents[2] / "docs/running/shell.md").read_text("utf-8")


def in_powershell(line):
    """With the passing of arguments that Windows PowerShell has, which drops the quotes inside one."""
    command = " ".join(f"'{each}'" for each in (sys.executable, "-m", "scenewright"))
    script = f"$PSNativeCommandArgumentPassing = 'Legacy'; & {command} {line}; exit $LASTEXITCODE"
    environment = os.environ | {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "POWERSHELL_TELEMETRY_OPTOUT": "1"}
    done = subprocess.run([program("pwsh"), "-NoProfile", "-Command", script], capture_output=True, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


@pytest.mark.parametrize("shell", ["sh", "PowerShell"])
def test_every_command_of_the_guide_works_and_its_undo_restores_the_project(run, tmp_path, monkeypatch, shell):
    root = shutil.copytree(SAMPLE, tmp_path / "Depot")
    monkeypatch.chdir(root)
    git = [program("git"), "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "All"]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)
    before = contents(root / "Assets")
    (root / "calls.json").write_text(re.search(r"```json\n(.*?)```", GUIDE, re.DOTALL)[1])
    obey = in_powershell if shell == "PowerShell" else lambda line: run(*shlex.split(line))
    said = {line: obey(line) for line in re.findall(r"^scenewright (.*)", GUIDE, re.MULTILINE)}
    assert "instantiate_prefab" in said["tools place a prefab in the scene"]
    assert "Lamp" in said["diff"] and "speed" in said["diff"]
    assert (root / "view.png").read_bytes().startswith(b"\x89PNG")
    assert before and contents(root / "Assets") == before


def test_json_that_powershell_has_stripped_of_its_quotes_gets_the_way_out(root):
    with pytest.raises(AssertionError, match="If your shell drops quotes"):
        in_powershell(f"""call get_game_object --json '{{"target": "Door"}}' --project '{root}'""".replace(": ", ":"))
