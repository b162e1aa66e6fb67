<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    style="@style/Row"
    android:layout_marginVertical="4dp"
    android:paddingStart="12dp"
    android:background="@drawable/warning">

    <LinearLayout
        style="@style/Column"
        android:layout_width="0dp"
        android:layout_weight="1"
        android:paddingVertical="12dp">

        <TextView
            android:id="@+id/unsent_reason"
            style="@style/Body.Small" />

        <TextView
            android:id="@+id/unsent_text"
            style="@style/Body"
            android:layout_marginTop="4dp"
            android:textIsSelectable="true" />
    </LinearLayout>

    <ImageButton
        android:id="@+id/unsent_discard"
        style="@style/IconButton"
        android:src="@drawable/ic_close"
        android:contentDescription="@string/discard_answer" />
</LinearLayout>
