<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    style="@style/Column">

    <TextView
        android:id="@+id/service_title"
        style="@style/Body.Small"
        android:layout_width="wrap_content"
        android:minHeight="48dp"
        android:gravity="center_vertical"
        android:drawableEnd="@drawable/ic_fold"
        android:background="?android:selectableItemBackground" />

    <TextView
        android:id="@+id/service_text"
        style="@style/Body.Small"
        android:padding="12dp"
        android:background="@drawable/panel"
        android:textIsSelectable="true"
        android:visibility="gone" />
</LinearLayout>
