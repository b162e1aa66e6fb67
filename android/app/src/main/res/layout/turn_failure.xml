<?xml version="1.0" encoding="utf-8"?>
<TextView xmlns:android="http://schemas.android.com/apk/res/android"
    android:id="@+id/turn_failure"
    style="@style/Body"
    android:layout_marginVertical="4dp"
    android:padding="12dp"
    android:background="@drawable/warning"
    android:textSize="14sp"
    android:textIsSelectable="true" />
