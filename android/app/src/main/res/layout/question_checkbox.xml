<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    style="@style/Column">

    <CheckBox
        android:id="@+id/question_option"
        style="@style/Body"
        android:minHeight="48dp"
        android:paddingStart="4dp" />

    <TextView
        android:id="@+id/question_option_detail"
        style="@style/Body.Small"
        android:paddingStart="36dp"
        android:paddingBottom="4dp" />
</LinearLayout>
