"""The order in which Unity draws sprites and other transparent things."""

import numpy as np

from scenewright.engines.unity.drawing.library import Library
from scenewright.engines.unity.drawing.saved import Fields, address, listed, member, vector
from scenewright.engines.unity.yaml.data import Raw
from scenewright.engines.unity.yaml.numbers import number
from scenewright.errors import ToolError
from scenewright.render.items import Array
from scenewright.scene.viewing.sources import remembered

_CUSTOM_AXIS = "3"


def sorting_of(library: Library, component: Fields) -> tuple[float, float]:
    """The place of its sorting layer, counted from Default, and its order in that."""
    return _layers(library).get(int(component.number("m_SortingLayerID")) % 2**32, 0), component.number(
        "m_SortingOrder"
    )


@remembered
def _layers(library: Library) -> dict[int, int]:
    ids = [
        int(number(member(each, "uniqueID"), 0)) % 2**32
        for each in listed(library.setting("TagManager", "m_SortingLayers"))
    ]
    return {id: place - (ids.index(0) if 0 in ids else 0) for place, id in enumerate(ids)}


@remembered
def sort_axis(library: Library) -> Array:
    """Along which what is further is drawn first. Zero where that goes by distance from the camera."""
    keys = "m_TransparencySortMode", "m_TransparencySortAxis"
    candidates = [[library.setting("GraphicsSettings", key) for key in keys]]
    try:
        candidates[:0] = [[renderer.get(key) for key in keys] for renderer in _pipeline_renderers(library)]
    except ToolError:
        pass  # The pipeline's assets may be in a package that is not here.
    return next((vector(axis, 0, 0, 1) for mode, axis in candidates if mode == _CUSTOM_AXIS), np.zeros(3))


def _pipeline_renderers(library: Library) -> list[dict[str, Raw]]:
    levels = listed(library.setting("QualitySettings", "m_QualitySettings"))
    pipelines = [library.setting("GraphicsSettings", "m_CustomRenderPipeline")]
    pipelines += [member(level, "customRenderPipeline") for level in levels]
    pipeline = next(filter(None, map(address, pipelines)), None)
    renderers = listed(library.document(pipeline, "pipeline").get("m_RendererDataList")) if pipeline else []
    return [library.document(each, "renderer").body for each in map(address, renderers[:1]) if each]
