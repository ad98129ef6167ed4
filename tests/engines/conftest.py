import pytest

from tests.local_server import SERIES, LocalServer


@pytest.fixture(scope="session", params=SERIES, ids="-".join)
def running(request):
    with LocalServer(*request.param).started() as server:
        yield server


@pytest.fixture
def server(running):
    """A real server of each series, whose schema `app` is empty."""
    running.sql("DROP DATABASE app", "CREATE DATABASE app", user="root")
    return running
