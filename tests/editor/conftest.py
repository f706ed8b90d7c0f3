from tests.toolbox import box  # noqa: F401
