import sys

import pytest
from ruamel.yaml import YAML

from dshm_plugin.owner.install import BRIDGE


@pytest.fixture
def patch_file(tmp_path):
    (tmp_path / "dsh").mkdir()
    return tmp_path / "dsh" / "cordis.patch.yml"


def test_install_names_this_python_and_this_configuration(owner, tmp_path):
    shown = owner.does("install")

    (patch,) = YAML().load(tmp_path / "dsh" / "cordis.patch.yml")
    config = {"python": sys.executable, "config": str(owner.config_path)}
    assert patch == {"insert": [{"id": "dsh-mobile", "name": BRIDGE.as_uri(), "config": config}]}
    assert BRIDGE.is_file()
    assert shown["patchFile"] == str(tmp_path / "dsh" / "cordis.patch.yml")


def test_uninstall_gives_back_the_same_bytes_and_keeps_the_configuration(direct, patch_file):
    patch_file.write_bytes(original := "\ufeff# моё\r\n-   id: a\r\n    disabled: true\r\n".encode())

    direct.does("install")
    direct.does("install")
    assert patch_file.read_bytes().count(b"dsh-mobile") == 1

    assert [direct.does("uninstall")["removed"] for _ in range(2)] == [True, False]
    assert patch_file.read_bytes() == original
    assert direct.does("verify-config")["valid"]


def test_a_link_stays_a_link(owner, patch_file, tmp_path):
    (dotfile := tmp_path / "dotfile.yml").write_text("- id: a\n")
    patch_file.symlink_to(dotfile)

    owner.does("install")

    assert patch_file.is_symlink()
    assert "dsh-mobile" in dotfile.read_text()


@pytest.mark.parametrize("content", [b"- [unclosed", b"id: a", "- id: a".encode("utf-16")])
@pytest.mark.parametrize("verb", ["install", "uninstall"])
def test_a_file_that_dsh_could_not_read_either_is_left_alone(owner, patch_file, verb, content):
    patch_file.write_bytes(content)

    assert owner.is_refused(verb) == "invalid_dsh_config"
    assert patch_file.read_bytes() == content
