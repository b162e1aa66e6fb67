import os

import pytest
from typer import BadParameter

from dshm_e2e.phone import pictures
from dshm_e2e.run import option_values


@pytest.mark.parametrize("file_format", ["HEIF", "AVIF", "JPEG", "PNG", "WEBP", "GIF", "BMP"])
def test_own_photo_may_be_any_picture_under_any_name(tmp_path, file_format):
    (file := tmp_path / "my photo").write_bytes(pictures.saved(pictures.marked((64, 64)), file_format))
    assert option_values.picture(str(file)) == file


def test_own_photo_must_be_one_that_a_phone_can_decode(tmp_path):
    (file := tmp_path / "scan.jpg").write_bytes(pictures.saved(pictures.marked((64, 64)), "TIFF"))
    with pytest.raises(BadParameter, match="is not a readable HEIC, AVIF, JPEG"):
        option_values.picture(str(file))
    os.truncate(file, option_values.MAX_PHOTO_BYTES + 1)
    with pytest.raises(BadParameter, match="is over 200 MiB"):
        option_values.picture(str(file))
