<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    style="@style/Column"
    android:paddingHorizontal="24dp"
    android:paddingTop="12dp">

    <EditText
        android:id="@+id/rename_title"
        style="@style/Field"
        android:background="@drawable/card"
        android:hint="@string/chat_title"
        android:contentDescription="@string/chat_title"
        android:inputType="textCapSentences" />
</LinearLayout>
