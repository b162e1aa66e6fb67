import io
import random

from PIL import Image

from dshm_e2e.run.report import size_limit


def packed(tmp_path, *pieces):
    """What the report holds of each (name, type, content, red)."""
    budget, entries = size_limit.AttachmentBudget(), []
    for number, (name, media_type, content, red) in enumerate(pieces):
        entries.append({"name": name, "type": media_type, "source": f"{number}-attachment.bin"})
        (tmp_path / entries[-1]["source"]).write_bytes(content)
        budget.add(entries[-1], tmp_path, red=red)
    (out := tmp_path / "out").mkdir()
    budget.pack(out)
    return [(out / entry["source"]).read_bytes() for entry in entries]


def test_a_red_test_keeps_what_a_green_one_has_shortened(tmp_path):
    log = b"".join(b"line %d\n" % number for number in range(9999))
    red, green = packed(tmp_path, ("Log: app", "text/plain", log, True), ("Log: app", "text/plain", log, False))
    assert red == log
    assert (green[:7], green[-10:]) == (b"line 0\n", b"line 9998\n")
    assert b"allure-results/1-attachment.bin" in green
    assert len(green) < size_limit.GREEN_TEXT_BYTES + 100


def test_the_screenshot_of_a_green_test_is_halved(tmp_path):
    Image.new("RGB", (618, 1338), "teal").save(png := io.BytesIO(), "PNG")
    red, green = packed(tmp_path, *(("Shot", "image/png", png.getvalue(), red) for red in (True, False)))
    assert red == png.getvalue()
    assert Image.open(io.BytesIO(green)).size == (309, 669)


def test_over_the_budget_green_evidence_goes_before_red(tmp_path):
    film = random.Random(1).randbytes(size_limit.BUDGET_BYTES * 2 // 3)
    green, red, small = packed(
        tmp_path, ("Film", "video/mp4", film[1:], False), ("Film", "video/mp4", film, True), ("Log", "x/y", b"!", False)
    )
    assert (green, red, small) == (b"Left out for size. It is allure-results/0-attachment.bin.", film, b"!")
