<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:id="@+id/connection_bar"
    style="@style/Row"
    android:layout_marginHorizontal="8dp"
    android:layout_marginVertical="4dp"
    android:paddingStart="16dp"
    android:paddingVertical="4dp"
    android:background="@drawable/warning"
    android:visibility="gone">

    <LinearLayout
        style="@style/Column"
        android:layout_width="0dp"
        android:layout_weight="1">

        <TextView
            android:id="@+id/connection_state"
            style="@style/Body"
            android:text="@string/offline"
            android:fontFamily="sans-serif-medium"
            android:accessibilityLiveRegion="polite" />

        <TextView
            android:id="@+id/connection_detail"
            style="@style/Body.Small"
            android:maxLines="4"
            android:ellipsize="end" />
    </LinearLayout>

    <Button
        android:id="@+id/reconnect"
        style="@style/TextButton"
        android:text="@string/reconnect"
        android:maxWidth="160dp" />
</LinearLayout>
