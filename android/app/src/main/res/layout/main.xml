<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:id="@+id/root"
    style="@style/Column"
    android:layout_height="match_parent">

    <FrameLayout
        android:id="@+id/screen"
        android:layout_width="match_parent"
        android:layout_height="0dp"
        android:layout_weight="1" />

    <LinearLayout
        android:id="@+id/notice_bar"
        style="@style/Row"
        android:layout_margin="8dp"
        android:paddingStart="16dp"
        android:background="@drawable/warning"
        android:visibility="gone">

        <LinearLayout
            style="@style/Column"
            android:layout_width="0dp"
            android:layout_weight="1">

            <TextView
                android:id="@+id/notice"
                style="@style/Body"
                android:paddingVertical="8dp"
                android:textSize="14sp"
                android:maxLines="5"
                android:ellipsize="end"
                android:accessibilityLiveRegion="polite" />

            <Button
                android:id="@+id/notice_settings"
                style="@style/TextButton"
                android:paddingHorizontal="0dp"
                android:text="@string/open_system_settings" />
        </LinearLayout>

        <ImageButton
            android:id="@+id/notice_close"
            style="@style/IconButton"
            android:src="@drawable/ic_close"
            android:contentDescription="@string/close" />
    </LinearLayout>
</LinearLayout>
