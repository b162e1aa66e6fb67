<?xml version="1.0" encoding="utf-8"?>
<resources>
    <color name="page">#FFFFFF</color>
    <color name="surface">#F0F2F6</color>
    <color name="bubble">#E1E9FF</color>
    <color name="ink">#181B21</color>
    <color name="muted">#5B6270</color>
    <color name="accent">#2A56D4</color>
    <color name="on_accent">#FFFFFF</color>
    <color name="danger">#B3261E</color>
    <color name="warning_surface">#FFF3DC</color>
    <color name="outline">#D3D8E2</color>
    <color name="brand">#2A56D4</color>
</resources>
