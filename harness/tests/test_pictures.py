import io

import pytest
from PIL import Image

from dshm_e2e import pictures
from dshm_e2e.errors import Failed


@pytest.fixture(scope="module")
def small_photo():
    return Image.open(io.BytesIO(pictures.phone_photo())).reduce(8)


def jpeg(image):
    image.save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def test_a_smaller_jpeg_is_the_same_picture(small_photo):
    pictures.expect_same(jpeg(small_photo), pictures.phone_photo())
    assert pictures.corners(jpeg(small_photo)) == pictures.CORNER_COLOURS


@pytest.mark.parametrize("change", list(Image.Transpose))
def test_every_turn_and_flip_is_noticed(small_photo, change):
    with pytest.raises(Failed):
        pictures.expect_same(jpeg(small_photo.transpose(change)), jpeg(small_photo))
