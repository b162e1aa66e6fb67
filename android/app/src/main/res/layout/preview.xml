<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    style="@style/Column"
    android:padding="16dp">

    <TextView
        android:id="@+id/preview_loading"
        style="@style/Body.Small"
        android:padding="24dp"
        android:gravity="center"
        android:text="@string/loading" />

    <ImageView
        android:id="@+id/preview_picture"
        android:layout_width="match_parent"
        android:layout_height="wrap_content"
        android:adjustViewBounds="true" />
</LinearLayout>
