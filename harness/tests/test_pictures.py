import io

import pillow_heif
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


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_marked_heic_is_stored_turned_and_reads_upright(orientation):
    heic = pictures.marked_heic(orientation)
    assert pictures.corners(heic) == pictures.CORNER_COLOURS
    assert (b"irot" in heic or b"imir" in heic) == (orientation != 1)


def test_the_ten_bit_sample_has_ten_bits():
    assert pillow_heif.open_heif(pictures.ten_bit_heic()).info["bit_depth"] == 10


def test_display_p3_taken_for_srgb_is_another_picture():
    heic, jpeg = pictures.display_p3_heic(), io.BytesIO()
    Image.open(io.BytesIO(heic)).save(jpeg, "JPEG", quality=90)
    with pytest.raises(Failed, match="colours are off"):
        pictures.expect_same(jpeg.getvalue(), heic)


def test_a_jpegs_rotation_and_profile_count_only_as_shown():
    camera, meant = pictures.camera_jpeg(), pictures.thumbnail(pictures.display_p3_heic())
    assert pictures.alike(pictures.thumbnail(camera, as_shown=True), meant)
    assert not pictures.alike(pictures.thumbnail(camera), meant)
