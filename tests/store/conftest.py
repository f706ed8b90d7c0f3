import pytest

from tests.store.projects import open_store, put


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "Моя игра"
    put(root, {"Assets/a.txt": b"one\ntwo\n", "Assets/b.txt": b"bee\r\n", "Assets/Art/c.png": b"\x89PNG\0"})
    return root


@pytest.fixture
def store(root):
    return open_store(root)
