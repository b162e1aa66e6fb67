<?xml version="1.0" encoding="utf-8"?>
<!-- The framework's own row is measured without its radio button, so a label that wraps cuts the list short. -->
<RadioButton xmlns:android="http://schemas.android.com/apk/res/android"
    style="@style/Body"
    android:minHeight="48dp"
    android:paddingHorizontal="12dp"
    android:paddingVertical="4dp"
    android:background="@null"
    android:clickable="false"
    android:focusable="false" />
