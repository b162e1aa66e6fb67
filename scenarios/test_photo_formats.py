"""Photos come in many kinds. Each is judged by the pixels that the agent gets."""

import pytest

from dshm_e2e import Chat, Network, Phone, pictures


def test_all_eight_orientations_arrive_upright(phone: Phone, chat: Chat) -> None:
    phone.open(chat)
    phone.tray.pick({f"turn{n}.heic": pictures.marked_heic(n) for n in range(1, 9)}, source="photos")
    phone.tray.expect_uploaded()
    task = phone.send(chat, "Which way is up?")

    photos = {photo.name: photo.data for photo in task.attachments()}
    corners = {name: pictures.corners(photo) for name, photo in photos.items()}
    assert corners == {f"turn{n}.jpg": pictures.CORNER_COLOURS for n in range(1, 9)}
    for photo in photos.values():
        pictures.expect_same(photo, pictures.marked_heic())


@pytest.mark.parametrize("make", [pictures.display_p3_heic, pictures.ten_bit_heic])
def test_photo_keeps_its_colours(phone: Phone, chat: Chat, network: Network, make) -> None:
    """The JPEG must be sRGB in its bare pixels, since not every reader heeds a profile."""
    phone.attach(chat, "colours.heic", make(), source="photos")
    task = phone.send(chat, "What colour is this?")

    [upload], [photo] = network.uploads(), task.attachments()
    assert (upload.sent_type, photo.name) == ("image/jpeg", "colours.jpg")
    pictures.expect_same(network.body(upload), make())
    pictures.expect_same(photo.data, make())


def test_camera_jpeg_is_uploaded_unchanged_and_arrives_upright(phone: Phone, chat: Chat, network: Network) -> None:
    """It holds no location, and DSH applies a JPEG's rotation and profile itself."""
    jpeg = pictures.camera_jpeg()
    phone.attach(chat, "IMG_0002.jpg", jpeg, source="photos")

    task = phone.send(chat, "Which way is up?")

    [upload], [photo] = network.uploads(), task.attachments()
    assert network.body(upload) == jpeg
    assert pictures.corners(photo.data) == pictures.CORNER_COLOURS


def test_corrupt_heic_is_refused_on_the_phone(phone: Phone, chat: Chat, network: Network) -> None:
    """It was cut short in a copy. The message can still be sent without it."""
    whole = pictures.marked_heic()
    phone.open(chat)

    phone.tray.pick({"broken.heic": whole[: len(whole) // 2]}, source="photos")

    phone.tray.expect_failure("Could not read the picture")
    phone.tray.remove()
    task = phone.send(chat, "Never mind the photo")
    assert (network.uploads(), task.attachments()) == ([], [])
