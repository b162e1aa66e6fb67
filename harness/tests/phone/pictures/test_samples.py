import pillow_heif
import pytest

from dshm_e2e.phone import pictures


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_marked_heic_is_stored_turned_and_reads_upright(orientation):
    heic = pictures.marked_heic(orientation)
    assert pictures.corners(heic) == pictures.CORNER_COLOURS
    assert (b"irot" in heic or b"imir" in heic) == (orientation != 1)


def test_the_ten_bit_sample_has_ten_bits():
    assert pillow_heif.open_heif(pictures.ten_bit_heic()).info["bit_depth"] == 10
