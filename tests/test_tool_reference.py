from scripts.tool_reference import PAGE, render


def test_the_tool_reference_is_current(tmp_path):
    is_current = PAGE.read_bytes().decode() == render(tmp_path)
    assert is_current, "Regenerate docs/tools.md: uv run python -m scripts.tool_reference"
