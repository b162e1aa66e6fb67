<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    style="@style/Column"
    android:layout_marginVertical="6dp"
    android:paddingStart="40dp"
    android:gravity="end">

    <TextView
        android:id="@+id/message_text"
        style="@style/Body"
        android:layout_width="wrap_content"
        android:paddingHorizontal="14dp"
        android:paddingVertical="10dp"
        android:background="@drawable/bubble"
        android:textIsSelectable="true" />

    <LinearLayout
        android:id="@+id/message_attachments"
        style="@style/Column"
        android:gravity="end" />

    <TextView
        android:id="@+id/message_note"
        style="@style/Body.Small"
        android:layout_width="wrap_content"
        android:padding="4dp" />
</LinearLayout>
