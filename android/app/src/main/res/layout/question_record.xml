<?xml version="1.0" encoding="utf-8"?>
<TextView xmlns:android="http://schemas.android.com/apk/res/android"
    android:id="@+id/question_record"
    style="@style/Body"
    android:layout_marginVertical="4dp"
    android:padding="12dp"
    android:background="@drawable/panel"
    android:textSize="14sp"
    android:maxLines="8"
    android:ellipsize="end" />
