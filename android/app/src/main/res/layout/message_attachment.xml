<?xml version="1.0" encoding="utf-8"?>
<TextView xmlns:android="http://schemas.android.com/apk/res/android"
    android:id="@+id/message_attachment"
    style="@style/Body"
    android:layout_width="wrap_content"
    android:layout_marginTop="4dp"
    android:minHeight="48dp"
    android:paddingHorizontal="12dp"
    android:gravity="center_vertical"
    android:background="@drawable/panel"
    android:drawablePadding="8dp"
    android:textSize="14sp"
    android:maxLines="2"
    android:ellipsize="end" />
