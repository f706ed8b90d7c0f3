"""Each section under the keys of Unity MCP's manual. A value that the project's files do not hold is null."""

from collections.abc import Callable, Mapping

from scenewright.engines.unity.abilities.project_settings import collision_matrix
from scenewright.engines.unity.abilities.project_settings.saved_settings import properties, saved_name
from scenewright.engines.unity.abilities.project_settings.sections import AXIS, QUALITY_LEVEL, TIER, Section, Setting
from scenewright.engines.unity.documents.data import maps_in
from scenewright.engines.unity.documents.numbers import whole
from scenewright.engines.unity.fields.properties import Properties
from scenewright.engines.unity.project import Project
from scenewright.errors import NotFound
from scenewright.features.results import Keys
from scenewright.values import Json

_BUILD_WINDOW = "activeBuildTarget selectedBuildTargetGroup development allowDebugging connectProfiler"


def summary(project: Project, section: Section) -> Keys:
    saved = properties(project, section)
    values = {name: _read(saved, saved_name(section, name)) for name in section.named}
    if collision_matrix.is_meant(section, collision_matrix.NAME, None) and _read(saved, collision_matrix.SAVED):
        values[collision_matrix.NAME] = collision_matrix.ignored_pairs(project, saved)
    return values | (_MORE[section.key](project, saved, values) if section.key in _MORE else {})


def _read(saved: Properties, property: str) -> Json:
    try:
        return _plain(saved.read(property).value)
    except NotFound:
        return None


def _plain(value: Json) -> Json:
    is_enum = isinstance(value, dict) and "options" in value
    return value["name"] or value["value"] if is_enum else value


def _entries(saved: Properties, property: str) -> list[Keys]:
    return maps_in(_read(saved, property))


def _picked(entry: Json, settings: Mapping[str, Setting]) -> Keys:
    return {
        name: next((_plain(entry[key]) for key in setting.keys if key in entry), None)
        for name, setting in settings.items()
    }


def _unknown(names: str, why: str) -> Keys:
    return {**dict.fromkeys(names.split()), "gap": f"{', '.join(names.split())}: {why}"}


def _player(_project: Project, saved: Properties, _values: Keys) -> Keys:
    return {
        "virtualRealitySupported": any(each.get("m_Enabled") for each in _entries(saved, "m_BuildTargetVRSettings"))
    }


def _quality(_project: Project, saved: Properties, values: Keys) -> Keys:
    levels = [
        {"index": index, "name": level.get("name"), "isCurrent": index == values["currentLevel"]}
        | (_picked(level, QUALITY_LEVEL) if index == values["currentLevel"] else {})
        for index, level in enumerate(_entries(saved, "m_QualitySettings"))
    ]
    return {"currentLevelName": next((each["name"] for each in levels if each["isCurrent"]), None), "levels": levels}


def _physics(_project: Project, saved: Properties, _values: Keys) -> Keys:
    mode = _read(saved, "m_SimulationMode")  # What took the place of autoSimulation in 2022.2.
    return {} if mode is None else {"autoSimulation": mode != "Script", "simulationMode": mode}


def _tags(project: Project, saved: Properties, _values: Keys) -> Keys:
    sorting = _entries(saved, "m_SortingLayers")
    ids = [(whole(each.get("uniqueID")) + 2**31) % 2**32 - 2**31 for each in sorting]
    default = ids.index(0) if 0 in ids else 0
    return {
        "tags": project.settings.tags,
        "layers": [{"index": index, "name": name} for index, name in enumerate(project.settings.layers) if name],
        "sortingLayers": [
            {"id": ids[at], "name": each.get("name"), "value": at - default} for at, each in enumerate(sorting)
        ],
    }


def _input(_project: Project, saved: Properties, _values: Keys) -> Keys:
    axes = [_picked(each, AXIS) for each in _entries(saved, "m_Axes")]
    return {"axes": axes, "axisCount": len(axes)}


def _graphics(_project: Project, saved: Properties, values: Keys) -> Keys:
    pipeline = values["renderPipelineAsset"]
    # Unity saves only the tiers that someone has changed.
    tiers = [
        {"tier": f"Tier{whole(each.get('m_Tier')) + 1}", **_picked(each.get("m_Settings") or {}, TIER)}
        for each in _entries(saved, "m_TierSettings")
    ]
    return {"renderPipelineType": pipeline["type"] if pipeline else "Built-in", "tierSettings": tiers}


def _build(_project: Project, saved: Properties, _values: Keys) -> Keys:
    scenes = [{key: each.get(key) for key in ("path", "guid", "enabled")} for each in _entries(saved, "m_Scenes")]
    unknown = _unknown(f"{_BUILD_WINDOW} buildWithDeepProfilingSupport", "Unity keeps them out of ProjectSettings.")
    return {"scenes": scenes, "sceneCount": len(scenes)} | unknown


def _time(_project: Project, _saved: Properties, _values: Keys) -> Keys:
    return _unknown("captureDeltaTime captureFramerate", "only a running game has them.")


def _audio(_project: Project, _saved: Properties, _values: Keys) -> Keys:
    return _unknown("driverCapabilities outputSampleRate", "they depend on the sound device.")


_MORE: dict[str, Callable[[Project, Properties, Keys], Keys]] = {
    "playerSettings": _player,
    "qualitySettings": _quality,
    "physicsSettings": _physics,
    "tagsAndLayers": _tags,
    "inputSettings": _input,
    "graphicsSettings": _graphics,
    "buildSettings": _build,
    "timeSettings": _time,
    "audioSettings": _audio,
}
