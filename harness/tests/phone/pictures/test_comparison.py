import io
import random

import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFont

from dshm_e2e.core import Failed
from dshm_e2e.phone import pictures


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


def test_display_p3_taken_for_srgb_is_another_picture():
    heic, jpeg = pictures.display_p3_heic(), io.BytesIO()
    Image.open(io.BytesIO(heic)).save(jpeg, "JPEG", quality=90)
    with pytest.raises(Failed, match="colours are off"):
        pictures.expect_same(jpeg.getvalue(), heic)


def test_a_jpegs_rotation_and_profile_count_only_as_shown():
    camera, meant = pictures.camera_jpeg(), pictures.thumbnail(pictures.display_p3_heic())
    assert pictures.alike(pictures.thumbnail(camera, as_shown=True), meant)
    assert not pictures.alike(pictures.thumbnail(camera), meant)


def page(ink, ground, words="Deploy failed", size=(800, 600)):
    image = Image.new("RGBA", size, ground)
    for top in range(40, size[1], 150):
        ImageDraw.Draw(image).text((40 + top, top), words, ink, ImageFont.load_default(18))
    return image


def png(image):
    return pictures.saved(image, "PNG")


def flat(colour, size=(800, 600)):
    return Image.new("RGB", size, colour)


CLEAR = (0, 0, 0, 0)
NIGHT = Image.linear_gradient("L").resize((800, 600)).point(lambda value: value // 16)


@pytest.mark.parametrize(
    ("got", "original"),
    [
        (flat("black"), page("black", CLEAR)),
        (flat("white"), page("black", CLEAR)),
        (flat("white"), page("white", CLEAR)),
        (Image.new("RGBA", (800, 600), CLEAR), page("white", CLEAR)),
        (flat("black"), page("white", "black")),
        (flat("white"), page("black", "white")),
        (flat("black"), NIGHT),
        (flat("black"), flat("#141414")),
        (page("black", "white").rotate(180), page("black", "white")),
        (page("black", "white").reduce(40).resize((800, 600)), page("black", "white")),
    ],
    ids=[
        "black for a transparent drawing",
        "white for a transparent drawing",
        "white drawing lost on white",
        "wholly transparent",
        "black for a dark page",
        "white for a light page",
        "black for a night photo",
        "black for dark grey",
        "page upside down",
        "page blurred",
    ],
)
def test_a_blank_or_wrong_picture_is_noticed(got, original):
    with pytest.raises(Failed):
        pictures.expect_same(png(got), png(original))


@pytest.mark.parametrize("file_format", ["PNG", "HEIF", "WEBP"])
def test_transparency_may_be_kept_or_white(file_format):
    original = pictures.saved(page("black", CLEAR), file_format)
    pictures.expect_same(png(page("black", CLEAR)), original)
    pictures.expect_same(jpeg(page("black", "white").convert("RGB")), original)


@pytest.mark.parametrize("seed", range(20))
def test_scaling_and_compression_are_not_taken_for_a_change(seed):
    chance = random.Random(seed)
    size = (chance.randint(200, 900), chance.randint(200, 900))
    grain = Image.frombytes("L", size, chance.randbytes(size[0] * size[1]))
    original = chance.choice([page("black", "white", size=size), pictures.marked(size), grain, NIGHT]).convert("RGB")
    scale, method = chance.uniform(0.6, 1), chance.choice([Image.Resampling.BILINEAR, Image.Resampling.LANCZOS])
    smaller = original.resize((round(original.width * scale), round(original.height * scale)), method)
    pictures.expect_same(jpeg(smaller), png(original))


@pytest.mark.parametrize("file_format", ["PNG", "HEIF"])
def test_deep_grey_is_read_as_grey(file_format):
    grey = Image.linear_gradient("L")
    deep = pictures.saved(grey.convert("I").point(lambda value: value * 257).convert("I;16"), file_format)
    pictures.expect_same(jpeg(grey), deep)
    with pytest.raises(Failed):
        pictures.expect_same(jpeg(flat("white", grey.size)), deep)


def test_two_hundred_megapixels_can_be_compared():
    small = pictures.marked((816, 612)).convert("L")
    pictures.expect_same(jpeg(small), jpeg(small.resize((16_320, 12_240), Image.Resampling.NEAREST)))


def test_an_original_counts_as_a_viewer_shows_it():
    camera = pictures.camera_jpeg()
    pictures.expect_same(camera, camera)
    pictures.expect_same(pictures.display_p3_heic(), camera)
    with pytest.raises(Failed, match="became one of 512x384"):
        pictures.expect_same(jpeg(Image.open(io.BytesIO(camera))), camera)


def test_a_converted_picture_must_not_ask_to_be_turned_again():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 3
    with pytest.raises(Failed, match="asks to be turned"):
        pictures.expect_same(pictures.saved(pictures.marked(), "JPEG", exif=exif), pictures.marked_heic(3))


def test_a_very_narrow_picture_is_compared_by_its_true_areas():
    column = flat("white", (600, 6000))
    column.paste("black", (205, 0, 395, 6000))
    pictures.expect_same(png(column.resize((60, 600), Image.Resampling.BOX)), png(column))
