from tests.cli.conftest import fails, run  # noqa: F401 (the commands drive these tests too)
