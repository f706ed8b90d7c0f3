"""Where the corpus's FBX models are drawn, against Assimp's reading of the same files."""

import assimp_py
import numpy as np
import pytest

from scenewright.formats.models.files import read_model
from scenewright.render.bounds import exact_box
from scenewright.scene.abilities.drawing import Drawing
from tests.corpus import corpus
from tests.projects import opened


def assimp_points(path):
    """In the file's own units and axes."""
    scene, points = assimp_py.import_file(str(path), assimp_py.Process_Triangulate), []
    # Assimp puts its change of axes on the root, so that is left out.
    pending = [(node, np.identity(4)) for node in scene.root_node.children]
    for node, above in pending:
        matrix = above @ node.transformation
        for index in node.mesh_indices or ():
            points.append(np.reshape(scene.meshes[index].vertices, (-1, 3)) @ matrix[:3, :3].T + matrix[:3, 3])
        pending += [(child, matrix) for child in node.children]
    return np.concatenate(points)


@pytest.mark.parametrize(("project", "least"), [("anyrpg", 70), ("dodgeball", 15), ("portals", 8), ("mappers-peak", 1)])
def test_every_rigid_model_is_drawn_where_assimp_puts_it(project, least):
    compared, differing = 0, []
    with opened(corpus(project), allow_edits=False) as call:
        editor = call.editor
        for path in corpus(project).rglob("*.[fF][bB][xX]"):
            name = path.relative_to(corpus(project)).as_posix()
            model = read_model(path.read_bytes(), name)
            meshes = [node for node in model.nodes if node.kind == "mesh"]
            stage = editor.main_thread(lambda name=name: editor.ability(Drawing).asset_stage(name, (64, 64)))
            # Assimp neither poses skins nor hides levels of detail.
            if not meshes or any(node.bones for node in meshes) or len(stage.items) != len(meshes):
                continue
            lines = path.with_name(f"{path.name}.meta").read_text().splitlines()
            meta = dict(line.strip().partition(": ")[::2] for line in reversed(lines))
            scale = float(meta["globalScale"]) * (model.metres_per_unit if meta["useFileScale"] == "1" else 1)
            axes = np.array([np.identity(3)["xyz".index(axis[1])] * int(f"{axis[0]}1") for axis in model.axes])
            mirror = (1, 1, -1) if meta.get("bakeAxisConversion") == "1" else (-1, 1, 1)
            points = assimp_points(path) @ axes.T * mirror * scale
            expected = np.array([points.min(axis=0), points.max(axis=0)])
            compared += 1
            if not np.allclose(exact_box(stage.items), expected, atol=1e-3 * np.ptp(expected)):
                differing.append((path.name, exact_box(stage.items).round(3).tolist(), expected.round(3).tolist()))
    assert differing == []
    assert compared >= least
