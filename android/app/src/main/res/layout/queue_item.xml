<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:id="@+id/queue_item"
    style="@style/Row"
    android:minHeight="48dp"
    android:paddingStart="16dp">

    <TextView
        android:id="@+id/queue_text"
        style="@style/Body"
        android:layout_width="0dp"
        android:layout_weight="1"
        android:paddingVertical="6dp"
        android:textSize="14sp"
        android:maxLines="2"
        android:ellipsize="end" />

    <TextView
        android:id="@+id/queue_state"
        style="@style/Body.Small"
        android:layout_width="wrap_content"
        android:paddingHorizontal="12dp" />

    <ImageButton
        android:id="@+id/queue_steer"
        style="@style/IconButton"
        android:src="@drawable/ic_steer"
        android:contentDescription="@string/steer_now" />

    <ImageButton
        android:id="@+id/queue_remove"
        style="@style/IconButton"
        android:src="@drawable/ic_remove"
        android:contentDescription="@string/remove_from_queue" />
</LinearLayout>
