"""Which scene the tools work on, as scenes come and go."""

from scenewright import NotFound


def test_creating_a_scene_says_that_it_is_not_open_unless_asked_to_open_it(project, call):
    made = call("create_scene", path="Assets/One")
    assert (made["isOpen"], made["openScene"]) == (False, project.paths.scene)
    assert f"open_scene with {made['path']}" in made["note"]
    made = call("create_scene", path="Assets/Two", open=True)
    assert made["isOpen"] and "note" not in made
    assert call("create_game_object")["files"] == [made["path"]]


def test_undoing_the_open_scenes_creation_goes_back_to_the_one_before(project, call):
    call("open_scene", path=project.paths.other_scene)
    made = call("create_scene", path="Assets/One", open=True)
    said = f"The open scene, {made['path']}, no longer exists; {project.paths.other_scene} is open now."
    assert call("undo")["warnings"] == [said]
    assert call("create_game_object")["files"] == [project.paths.other_scene]
    assert f"{project.paths.scene} is open now" in str(call("delete_asset", path=project.paths.other_scene))


def test_when_someone_else_removes_the_open_scene_reads_fall_back_and_edits_are_refused(project, call):
    call("open_scene", path=project.paths.other_scene)
    (project.root / project.paths.other_scene).unlink()
    assert f"so this is {project.paths.scene}" in project.object("Player")["warnings"][0]
    assert "call open_scene first" in project.refuses("create_game_object", NotFound)


def test_a_scene_is_listed_with_its_size_and_opens_by_a_name_that_is_its_alone(project, call):
    first, second = call("list_scenes")["scenes"]
    assert first["size"] == project.file.stat().st_size
    assert call("open_scene", path=second["name"])["path"] == project.paths.other_scene
    call("create_scene", path=f"Assets/More/{second['name']}")
    assert "Several scenes" in project.refuses("open_scene", path=second["name"])
