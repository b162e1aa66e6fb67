"""Whatever the phone can decode reaches the agent as a picture, whatever its name, format or size."""

import io
import random
from collections.abc import Mapping
from pathlib import PurePath

from PIL import ExifTags, Image, ImageDraw, ImageFont, PngImagePlugin

from dshm_e2e import Chat, Network, Phone, Task, pictures
from dshm_e2e.pictures import marked, saved

PLACE = b"Lighthouse-Road-7"


def send(phone: Phone, chat: Chat, files: Mapping[str, bytes]) -> Task:
    phone.open(chat)
    phone.tray.pick(files, source="files")
    phone.tray.expect_uploaded()
    return phone.send(chat, "What do you see?")


def expect_pictures(task: Task, originals: Mapping[str, bytes]) -> dict[str, Image.Image]:
    """The agent got these pictures under these names."""
    got = {each.name: each for each in task.attachments()}
    assert [name for name, each in got.items() if not each.media_type] == [], "these arrived as plain files"
    by_stem = {PurePath(name).stem: original for name, original in originals.items()}
    for name, each in got.items():
        pictures.expect_same(each.data, by_stem[PurePath(name).stem])
    assert sorted(got) == sorted(originals)
    return {name: opened(each.data) for name, each in got.items()}


def opened(file: bytes) -> Image.Image:
    return Image.open(io.BytesIO(file))


def located() -> bytes:
    """EXIF of a camera that was held upright at a known place."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo).update(
        {ExifTags.GPS.GPSLatitude: (59.0, 56.0, 19.0), ExifTags.GPS.GPSAreaInformation: PLACE}
    )
    return exif.tobytes()


def deep_grey() -> Image.Image:
    return marked().convert("L").convert("I").point(lambda value: value * 257).convert("I;16")


def sticker(colour: str) -> Image.Image:
    drawing = Image.new("RGBA", (320, 200))
    ImageDraw.Draw(drawing).ellipse((30, 20, 220, 150), colour)
    return drawing


def test_bytes_and_not_names_say_what_is_a_picture(phone: Phone, chat: Chat) -> None:
    jpeg, png, heic = saved(marked(), "JPEG"), saved(marked(), "PNG"), pictures.marked_heic(6)
    files = {"a.jpg": png, "b.png": jpeg, "scan.12": jpeg, "d": jpeg, "e.jpg": heic, "f.HIF": heic}

    task = send(phone, chat, files)

    names = ["a.png", "b.jpg", "scan.12.jpg", "d.jpg", "e.jpg", "f.jpg"]
    expect_pictures(task, dict(zip(names, files.values(), strict=True)))


def test_file_that_is_no_picture_arrives_as_a_file(phone: Phone, chat: Chat) -> None:
    """Android's decoder takes the start of the video for the header of a WBMP."""
    files = {
        "error.jpg": b"<html>404 Not Found</html>",
        "cars.bmp": b"BMW, Volvo and Fiat\n" * 20,
        "clip.mpg": b"\0\0\x01\xba\x44" + random.Random(1).randbytes(20_000),
        "clip.heic": b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom" + bytes(500),
    }

    send(phone, chat, files).expect_files(files)


def test_rarer_formats_arrive_as_pictures(phone: Phone, chat: Chat) -> None:
    frames = {"save_all": True, "append_images": [marked().rotate(180)]}
    files = {
        "web.avif": saved(marked(), "AVIF", exif=located(), speed=10),
        "paint.bmp": saved(marked((64, 64)), "BMP"),
        "grey.heic": saved(marked().convert("L"), "HEIF"),
        "deep.heic": saved(deep_grey(), "HEIF"),
        "print.jpg": saved(marked().convert("CMYK"), "JPEG"),
        "scan.png": saved(deep_grey(), "PNG"),
        "moving.gif": saved(marked(), "GIF", **frames),
        "looping.webp": saved(marked(), "WEBP", **frames),
    }

    task = send(phone, chat, files)

    names = ["web.jpg", "paint.png", "grey.jpg", "deep.jpg", "print.jpg", "scan.png", "moving.gif", "looping.webp"]
    expect_pictures(task, dict(zip(names, files.values(), strict=True)))


def test_drawing_on_a_transparent_ground_stays_visible(phone: Phone, chat: Chat) -> None:
    black, white = saved(sticker("black"), "HEIF"), saved(sticker("white"), "AVIF", speed=10)
    wide = saved(sticker("black").resize((9000, 200)), "WEBP", lossless=True)

    task = send(phone, chat, {"black.heic": black, "white.avif": white, "wide.webp": wide})

    expect_pictures(task, {"black.png": black, "white.png": white, "wide.png": wide})


def test_long_screenshot_and_panorama_stay_legible(phone: Phone, chat: Chat, network: Network) -> None:
    page = Image.new("RGB", (1080, 12_000), "white")
    for line in range(200):
        text = f"{line}: the build failed again at step {line**3}"
        ImageDraw.Draw(page).text((30, line * 60), text, "black", ImageFont.load_default(40))
    files = {"long.png": saved(page, "PNG"), "panorama.jpg": saved(marked((1000, 9000)), "JPEG", exif=located())}

    got = expect_pictures(send(phone, chat, files), files)

    assert {opened(network.body(upload)).size for upload in network.uploads()} == {(737, 8192), (8192, 910)}
    assert got["long.png"].width > 600, "DSH keeps four megapixels, which is this wide"


def test_huge_pictures_are_made_to_fit(phone: Phone, chat: Chat) -> None:
    """One has 200 megapixels, and the other is over 20 MiB until it is converted."""
    camera, scan = saved(marked((2040, 1530)).convert("L").resize((16_320, 12_240), 0), "JPEG"), marked((3000, 2400))
    bitmap = saved(scan, "BMP")
    assert len(bitmap) > 20 * 2**20

    task = send(phone, chat, {"camera.jpg": camera, "scan.bmp": bitmap})

    expect_pictures(task, {"camera.jpg": camera, "scan.jpg": bitmap})


def test_location_does_not_leave_the_phone(phone: Phone, chat: Chat, network: Network) -> None:
    """A picture that needs no conversion loses nothing else: its pixels and its rotation stay."""
    xmp = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><exif:GPSAreaInformation>' + PLACE + b"</exif:GPSAreaInformation>"
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", xmp.decode())
    kept = {
        "camera.jpg": saved(marked((400, 300)), "JPEG", exif=located(), xmp=xmp, progressive=True),
        "motion.jpg": saved(marked((401, 300)), "JPEG") + b"\0\0\0\x18ftypmp42\xa9xyz" + PLACE + b"\xff\xd9",
        "edited.png": saved(marked((402, 300)), "PNG", exif=located(), pnginfo=text),
        "shared.webp": saved(marked((403, 300)), "WEBP", exif=located(), xmp=xmp),
    }
    hif = saved(marked((300, 500)), "HEIF", exif=located(), xmp=xmp)
    assert all(PLACE in file for file in (*kept.values(), hif))

    task = send(phone, chat, {**kept, "DSC1.hif": hif})

    sent = [network.body(upload) for upload in network.uploads()]
    assert [opened(file).format for file in sent if PLACE in file] == [], "these uploads say where they were taken"
    assert not any(opened(file).getexif().get_ifd(ExifTags.IFD.GPSInfo) for file in sent)
    pixels = [opened(file).tobytes() for file in sent]
    assert [name for name, file in kept.items() if opened(file).tobytes() not in pixels] == []
    expect_pictures(task, {**kept, "DSC1.jpg": hif})


def test_damaged_picture_is_refused_on_the_phone(phone: Phone, chat: Chat, network: Network) -> None:
    """Half of it is missing, whatever it is called."""
    phone.open(chat)
    for name, file_format in {"cut.jpg": "JPEG", "cut.bin": "PNG", "cut.avif": "AVIF"}.items():
        whole = saved(marked(), file_format)
        phone.tray.pick({name: whole[: len(whole) // 2]}, source="files")

        phone.tray.expect_failure("Could not read the picture")
        phone.tray.remove()

    assert network.uploads() == []
