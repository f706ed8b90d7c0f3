import re

import pytest

from tests.projects import UNITY, opened, unity_project

USINGS = "using System; using System.Collections.Generic; using UnityEngine; using UnityEngine.Events;\n"


class Workshop:
    """The tiny project, with ways to write scripts into it and see what is saved of them."""

    def __init__(self, root, call):
        self.root, self.call = root, call

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text if isinstance(text, bytes) else text.encode())

    def script(self, name, code):
        self.write(f"Assets/Scripts/{name}.cs", USINGS + code)

    def add(self, name, target="Camera", **properties):
        return self.call("add_component", target=target, componentType=name, properties=properties)

    def set(self, name, property, value, target="Camera", **more):
        arguments = {"target": target, "componentType": name, "propertyName": property, "value": value}
        return self.call("set_component_property", **arguments, **more)

    def fields(self, name, target="Camera"):
        return self.call("get_component", target=target, componentType=name)["fields"]

    def scene(self):
        return (self.root / UNITY.scene).read_text()

    def saved(self, script):
        """The lines after the header of the scene's component of a script."""
        guid = re.search(r"guid: (\w+)", next(self.root.rglob(f"{script}.cs.meta")).read_text())[1]
        document = next(each for each in self.scene().split("--- !u!") if guid in each and "m_Script" in each)
        return re.sub(r"(?m)^  ", "", re.split(r"m_EditorClassIdentifier:.*\n", document)[1])

    def made(self, members, around=""):
        """What a new component of a class with these members saves."""
        self.script("Thing", f"{around}\npublic class Thing : MonoBehaviour {{\n{members}\n}}")
        self.add("Thing")
        return self.saved("Thing")


@pytest.fixture
def shop(tmp_path):
    with opened(unity_project(tmp_path)) as call:
        yield Workshop(tmp_path, call)
