import pytest


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    """Keeps the plugin and its hosts offline, and out of the user's own folders."""
    monkeypatch.setenv("UNBRAID_OFFLINE", "1")
    for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        (tmp_path / name).mkdir()
        monkeypatch.setenv(name, str(tmp_path / name))
