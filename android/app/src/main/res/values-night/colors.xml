<?xml version="1.0" encoding="utf-8"?>
<resources>
    <color name="page">#121417</color>
    <color name="surface">#22262D</color>
    <color name="bubble">#263659</color>
    <color name="ink">#E7E9EE</color>
    <color name="muted">#A3AAB8</color>
    <color name="accent">#9DB6FF</color>
    <color name="on_accent">#0E1B40</color>
    <color name="danger">#FFB4AB</color>
    <color name="warning_surface">#3A2F18</color>
    <color name="outline">#3B414C</color>
</resources>
