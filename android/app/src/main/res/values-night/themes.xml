<?xml version="1.0" encoding="utf-8"?>
<resources>
    <style name="Platform" parent="android:Theme.Material.NoActionBar">
        <item name="android:windowLightStatusBar">false</item>
        <item name="android:windowLightNavigationBar">false</item>
    </style>

    <style name="PlatformAlert" parent="android:Theme.Material.Dialog.Alert" />
</resources>
