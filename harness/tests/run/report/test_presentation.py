from lxml import html

from dshm_e2e.run.report import results
from dshm_e2e.run.report.evidence import TIMELINE
from dshm_e2e.run.report.presentation import present


def test_a_description_stays_text_and_has_the_timeline_under_it(tmp_path):
    (tmp_path / "picture.svg").write_text("<svg/>")
    (out := tmp_path / "out").mkdir()
    test = {"uuid": "1", "name": "test_title", "status": "passed", "description": "A chat called <script>x()</script>"}
    results.write(tmp_path, {**test, "attachments": [{"name": TIMELINE, "source": "picture.svg"}]})

    present([tmp_path], out)

    (shown,) = results.read(out)
    paragraph, picture = html.fragments_fromstring(shown["descriptionHtml"])
    assert (shown["name"], paragraph.text) == ("Title", test["description"])
    assert picture.get("src") == "data:image/svg+xml;base64,PHN2Zy8+"
