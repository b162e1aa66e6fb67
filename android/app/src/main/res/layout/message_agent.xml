<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    style="@style/Column"
    android:layout_marginTop="6dp">

    <TextView
        android:id="@+id/message_text"
        style="@style/Body"
        android:lineSpacingMultiplier="1.15"
        android:textIsSelectable="true" />

    <LinearLayout
        android:id="@+id/message_attachments"
        style="@style/Column" />

    <ImageButton
        android:id="@+id/message_copy"
        style="@style/IconButton"
        android:layout_marginStart="-14dp"
        android:src="@drawable/ic_copy"
        android:contentDescription="@string/copy_answer"
        android:scaleX="0.8"
        android:scaleY="0.8" />
</LinearLayout>
