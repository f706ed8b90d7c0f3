import os

import pytest
from hypothesis import settings

from tests.systems import skip_what_windows_lacks  # noqa: F401
from tests.trash import system_trash  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    # All tests and their servers share the renderer's kernels, so that they are compiled once.
    os.environ["NUMBA_CACHE_DIR"] = str(config.rootpath / ".pytest_cache/kernels")


@pytest.fixture(scope="session", autouse=True)
def user_home(tmp_path_factory):
    """Keep caches, settings and the trash out of the real user's folders."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCENEWRIGHT_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"
