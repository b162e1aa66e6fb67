<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:id="@+id/connection_bar"
    style="@style/Column"
    android:layout_marginHorizontal="8dp"
    android:layout_marginVertical="4dp"
    android:paddingStart="16dp"
    android:paddingEnd="4dp"
    android:paddingBottom="10dp"
    android:background="@drawable/warning"
    android:visibility="gone">

    <LinearLayout style="@style/Row">

        <TextView
            android:id="@+id/connection_state"
            style="@style/Body"
            android:layout_width="wrap_content"
            android:text="@string/offline"
            android:fontFamily="sans-serif-medium"
            android:accessibilityLiveRegion="polite" />

        <Button
            android:id="@+id/reconnect"
            style="@style/TextButton"
            android:layout_width="match_parent"
            android:gravity="end|center_vertical"
            android:text="@string/reconnect" />
    </LinearLayout>

    <TextView
        android:id="@+id/connection_detail"
        style="@style/Body.Small"
        android:paddingEnd="12dp"
        android:maxLines="4"
        android:ellipsize="end" />
</LinearLayout>
