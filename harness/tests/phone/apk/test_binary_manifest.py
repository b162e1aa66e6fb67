from dshm_e2e.phone.apk import binary_manifest, resources

A = "{http://schemas.android.com/apk/res/android}"
MANIFEST = """<manifest xmlns:a="http://schemas.android.com/apk/res/android" package="dev.small">
<application a:label="@string/alias"><service a:name=".Job" a:enabled="@bool/jobs"/></application></manifest>"""
VALUES = {
    "values": '<bool name="jobs">false</bool><string name="alias">@string/name</string><string name="name">Ёж</string>',
    "values-v30": '<bool name="jobs">true</bool>',
    "values-v37": '<bool name="jobs">false</bool>',
    "values-de": '<string name="name">Igel</string>',
}


def test_a_reference_gives_the_value_for_this_android(small_app):
    main = (sources := small_app("")) / "app/src/main"
    (main / "AndroidManifest.xml").write_text(MANIFEST)
    for folder, values in VALUES.items():
        (main / "res" / folder).mkdir(exist_ok=True)
        (main / "res" / folder / "more.xml").write_text(f"<resources>{values}</resources>", encoding="utf-8")
    apk = resources.linked(sources, "release").apk

    enabled = [binary_manifest.decode(apk, level).find(".//service").get(f"{A}enabled") for level in (29, 36)]

    assert enabled == ["false", "true"]
    assert binary_manifest.decode(apk, 36).find("application").get(f"{A}label") == "Ёж"
