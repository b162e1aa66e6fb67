<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:id="@+id/attachment_chip"
    style="@style/Row"
    android:layout_marginHorizontal="8dp"
    android:layout_marginVertical="2dp"
    android:paddingStart="16dp"
    android:background="@drawable/panel">

    <LinearLayout
        style="@style/Column"
        android:layout_width="0dp"
        android:layout_weight="1"
        android:paddingVertical="6dp">

        <TextView
            android:id="@+id/attachment_name"
            style="@style/Body"
            android:textSize="14sp"
            android:singleLine="true"
            android:ellipsize="middle" />

        <TextView
            android:id="@+id/attachment_state"
            style="@style/Body.Small" />

        <ProgressBar
            android:id="@+id/attachment_progress"
            style="?android:progressBarStyleHorizontal"
            android:layout_width="match_parent"
            android:layout_height="wrap_content" />
    </LinearLayout>

    <ImageButton
        android:id="@+id/attachment_retry"
        style="@style/IconButton"
        android:src="@drawable/ic_retry"
        android:contentDescription="@string/retry_upload" />

    <ImageButton
        android:id="@+id/attachment_remove"
        style="@style/IconButton"
        android:src="@drawable/ic_close"
        android:contentDescription="@string/remove_attachment" />
</LinearLayout>
