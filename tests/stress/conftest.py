from tests.contract.conftest import call, project  # noqa: F401
