import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def user_home(tmp_path_factory, pytestconfig):
    """Keep caches and settings out of the real user's folders."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCENEWRIGHT_HOME", str(tmp_path_factory.mktemp("home")))
        # But for the renderer's kernels, which all tests and servers share so that they are compiled once.
        patch.setenv("NUMBA_CACHE_DIR", str(pytestconfig.rootpath / ".pytest_cache/kernels"))
        yield


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"
