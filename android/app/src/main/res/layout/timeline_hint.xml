<?xml version="1.0" encoding="utf-8"?>
<TextView xmlns:android="http://schemas.android.com/apk/res/android"
    android:id="@+id/timeline_hint"
    style="@style/Body.Small"
    android:padding="16dp"
    android:gravity="center" />
