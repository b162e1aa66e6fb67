import zipfile

import pytest

from dshm_e2e.phone.apk.diagnostics import BuildFailed
from dshm_e2e.phone.apk.packaging import bundled_files


def jar(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def test_service_lists_are_joined_and_what_only_tools_read_is_left_out(tmp_path):
    one = jar(tmp_path / "1", {"META-INF/services/S": "A", "META-INF/MANIFEST.MF": "1", "a/": "", "a/A.class": ""})
    two = jar(tmp_path / "2", {"META-INF/services/S": "B", "META-INF/MANIFEST.MF": "2", "b/table.txt": "x"})
    assert bundled_files([one, two]) == {"META-INF/services/S": b"A\nB", "b/table.txt": b"x"}


def test_two_different_files_of_one_name_are_refused(tmp_path):
    with pytest.raises(BuildFailed, match=r"table\.txt"):
        bundled_files([jar(tmp_path / "1", {"table.txt": "1"}), jar(tmp_path / "2", {"table.txt": "2"})])
