"""Tools that an engine's editor supplies, whichever engine that is."""

import json
from dataclasses import replace

import pytest

from scenewright import Options, ToolError, open_project
from scenewright.engines.common.csharp_tools import tools_in_folders
from scenewright.toolkit.supplied import Offer, Supply
from scenewright.toolkit.tool import Toolset
from tests.clients import served, text_of
from tests.projects import unity_project

CARS = Toolset("car", "Cars.")
FIND = Offer("find_cars", CARS, "Find cars by name.", read_only=True)
PAINT = Offer("paint_car", CARS, "Paint a car.")
SOURCE = """
public static class CarTools
{
    /// <summary>
    /// Find <b>cars</b> by name.
    /// </summary>
    [McpTool.ReadOnly]
    public static object FindCars( string query = "" ) => null;

    // [McpTool] public static void Gone() { }
    [Description( "Not a name" ), Editor.Mcp.McpTool( "wash" )]
    public static void WashCar() { Log.Info( "[McpTool]" ); }
}
"""


class Supplier:
    def __init__(self, folder, *offered):
        self.folder, self.offered, self.ran = folder, list(offered), []

    def offers(self, is_asked):
        return self.offered

    def in_source(self):
        return tools_in_folders([self.folder])

    def why_absent(self):
        return "Open the editor."

    def run(self, offer, arguments, editor):
        self.ran.append(offer.name)
        return {"ran": offer.name, **arguments}


def supply(editor, *offers):
    editor.tools.supply = Supply(Supplier(editor.root / "Assets", *offers))
    return editor.tools.supply.supplier


@pytest.mark.anyio
async def test_an_editors_tools_come_change_and_go(tmp_path):
    with served(unity_project(tmp_path)) as server:
        supplier = supply(server.editor)
        async with server.client() as client:

            async def found():
                result = await client.call_tool("search_tools", {"query": "paint a car"})
                return {tool["name"]: tool["description"] for tool in json.loads(text_of(result))["tools"]}

            assert "paint_car" not in await found()
            supplier.offered = [PAINT]
            assert (await found())["paint_car"] == "Paint a car."
            result = await client.call_tool("call_tool", {"name": "paint_car", "arguments": {"colour": "red"}})
            assert json.loads(text_of(result)) == {"ran": "paint_car", "colour": "red"}
            supplier.offered = [replace(PAINT, description="Paint a car red.")]
            assert (await found())["paint_car"] == "Paint a car red."
            supplier.offered = []
            assert (await client.call_tool("call_tool", {"name": "paint_car"})).is_error


@pytest.mark.parametrize(
    ("offer", "options", "refusal"),
    [
        (FIND, Options(), None),
        (PAINT, Options(), "--allow-edits"),
        (PAINT, Options(allow_edits=True), None),
        (replace(FIND, command=True), Options(allow_edits=True), "--allow-commands"),
        (replace(PAINT, name="RunShell"), Options(allow_edits=True), "--allow-commands"),
        (replace(PAINT, input_schema={"properties": {"Code": {}}}), Options(allow_edits=True), "--allow-commands"),
        (replace(PAINT, command=True), Options(allow_edits=True, allow_commands=True), None),
    ],
)
def test_our_permissions_apply(tmp_path, offer, options, refusal):
    with open_project(unity_project(tmp_path), options) as editor:
        supplier = supply(editor, offer)
        if refusal:
            with pytest.raises(ToolError, match=refusal):
                editor.call(offer.name)
        else:
            editor.call(offer.name)
        assert supplier.ran == ([] if refusal else [offer.name])


def test_none_runs_in_a_dry_run_and_only_reads_in_a_batch(tmp_path):
    with open_project(unity_project(tmp_path), Options(allow_edits=True)) as editor:
        supplier = supply(editor, FIND, PAINT)
        for name in ("find_cars", "paint_car"):
            with pytest.raises(ToolError, match="dry run"):
                editor.call(name, dry_run=True)
        with pytest.raises(ToolError, match="batch"):
            editor.call("call_tools", calls=[{"name": "find_cars"}, {"name": "paint_car"}])
        assert supplier.ran == []
        create = {"name": "create_game_object", "arguments": {"name": "Car"}}
        batch = editor.call("call_tools", calls=[create, {"name": "find_cars"}]).data
        assert batch["results"][1] == {"ran": "find_cars"}
        assert "has not seen this call's edits" in batch["warnings"][0]


def test_a_tool_of_ours_keeps_its_name_and_the_editors_gets_a_prefix(tmp_path):
    with open_project(unity_project(tmp_path)) as editor:
        supply(editor, replace(FIND, name="list_scenes"))
        assert "scenes" in editor.call("list_scenes").data
        assert editor.call("live_list_scenes").data == {"ran": "list_scenes"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_tool_that_is_only_in_the_source_says_that_it_needs_the_editor(tmp_path, encoding):
    with open_project(unity_project(tmp_path)) as editor:
        (editor.root / "Assets/CarTools.cs").write_text(SOURCE, encoding, newline="\r\n")
        supplier = supply(editor)
        assert [(offer.name, offer.read_only) for offer in supplier.in_source()] == [
            ("find_cars", True),
            ("wash", False),
        ]
        assert editor.call("search_tools", query="find cars").data["needsEditor"] == {
            "tools": [{"name": "find_cars", "description": "Find cars by name."}],
            "why": "Open the editor.",
        }
        assert "needsEditor" not in editor.call("search_tools", query="delete an asset").data
        with pytest.raises(ToolError, match="Open the editor"):
            editor.call("find_cars")
        supplier.offered = [FIND]
        assert "needsEditor" not in editor.call("search_tools", query="find cars").data
