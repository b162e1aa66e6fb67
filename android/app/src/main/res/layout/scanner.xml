<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:id="@+id/scanner_screen"
    style="@style/Column"
    android:layout_height="match_parent">

    <LinearLayout
        style="@style/Row.Bar">

        <ImageButton
            android:id="@+id/back"
            style="@style/IconButton"
            android:src="@drawable/ic_back"
            android:contentDescription="@string/back" />

        <TextView
            style="@style/Body.Title"
            android:layout_marginStart="4dp"
            android:text="@string/scan_code" />
    </LinearLayout>

    <TextureView
        android:id="@+id/scanner_finder"
        android:layout_width="match_parent"
        android:layout_height="0dp"
        android:layout_weight="1"
        android:keepScreenOn="true" />

    <TextView
        style="@style/Body"
        android:padding="16dp"
        android:gravity="center"
        android:text="@string/scan_hint" />
</LinearLayout>
