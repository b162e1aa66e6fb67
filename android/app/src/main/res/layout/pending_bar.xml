<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:id="@+id/pending_bar"
    style="@style/Column"
    android:layout_marginHorizontal="8dp"
    android:layout_marginVertical="4dp"
    android:paddingHorizontal="4dp"
    android:background="@drawable/panel"
    android:visibility="gone">

    <TextView
        android:id="@+id/pending_detail"
        style="@style/Body"
        android:paddingHorizontal="12dp"
        android:paddingTop="12dp"
        android:textSize="14sp"
        android:accessibilityLiveRegion="polite" />

    <LinearLayout
        style="@style/Row">

        <Button
            android:id="@+id/resolve_pending"
            style="@style/TextButton"
            android:layout_width="0dp"
            android:layout_weight="1"
            android:gravity="start|center_vertical" />

        <Button
            android:id="@+id/abandon_pending"
            style="@style/TextButton"
            android:layout_width="0dp"
            android:layout_weight="1"
            android:gravity="end|center_vertical"
            android:text="@string/abandon" />
    </LinearLayout>
</LinearLayout>
