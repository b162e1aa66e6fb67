<?xml version="1.0" encoding="utf-8"?>
<resources>
    <style name="Platform" parent="android:Theme.Material.Light.NoActionBar">
        <item name="android:windowLightStatusBar">true</item>
        <item name="android:windowLightNavigationBar">true</item>
    </style>

    <style name="PlatformAlert" parent="android:Theme.Material.Light.Dialog.Alert" />

    <style name="Theme.Dsh" parent="Platform">
        <item name="android:colorAccent">@color/accent</item>
        <item name="android:colorBackground">@color/page</item>
        <item name="android:windowBackground">@color/page</item>
        <item name="android:statusBarColor">@color/page</item>
        <item name="android:navigationBarColor">@color/page</item>
        <item name="android:textColorLink">@color/accent</item>
        <item name="android:alertDialogTheme">@style/Alert</item>
        <item name="android:popupMenuStyle">@style/Menu</item>
    </style>

    <style name="Menu" parent="android:Widget.Material.PopupMenu">
        <item name="android:popupBackground">@drawable/card</item>
    </style>

    <style name="Alert" parent="PlatformAlert">
        <item name="android:colorAccent">@color/accent</item>
        <item name="android:windowBackground">@drawable/dialog</item>
        <item name="android:buttonBarButtonStyle">@style/TextButton</item>
        <item name="android:buttonBarPositiveButtonStyle">@style/TextButton</item>
        <item name="android:buttonBarNegativeButtonStyle">@style/TextButton</item>
    </style>
</resources>
