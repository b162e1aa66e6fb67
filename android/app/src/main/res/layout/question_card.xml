<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:id="@+id/question_card"
    style="@style/Column"
    android:layout_marginVertical="8dp"
    android:padding="16dp"
    android:background="@drawable/card"
    android:visibility="gone">

    <TextView
        android:id="@+id/question_header"
        style="@style/Body.Small"
        android:layout_marginBottom="4dp"
        android:textColor="@color/accent" />

    <TextView
        android:id="@+id/question_text"
        style="@style/Body"
        android:fontFamily="sans-serif-medium"
        android:accessibilityLiveRegion="polite" />

    <TextView
        android:id="@+id/question_detail"
        style="@style/Body.Small"
        android:layout_marginTop="4dp" />

    <LinearLayout
        android:id="@+id/question_options"
        style="@style/Column"
        android:layout_marginTop="8dp" />

    <EditText
        android:id="@+id/question_custom"
        style="@style/Field"
        android:layout_marginTop="8dp"
        android:hint="@string/own_answer"
        android:contentDescription="@string/own_answer"
        android:inputType="textMultiLine|textCapSentences"
        android:imeOptions="flagNoFullscreen"
        android:maxLines="5" />

    <Button
        android:id="@+id/question_submit"
        style="@style/FilledButton"
        android:layout_width="match_parent"
        android:layout_marginTop="12dp" />

    <LinearLayout
        style="@style/Row">

        <Button
            android:id="@+id/question_back"
            style="@style/TextButton"
            android:layout_width="0dp"
            android:layout_weight="1"
            android:text="@string/back" />

        <Button
            android:id="@+id/question_skip"
            style="@style/TextButton"
            android:layout_width="0dp"
            android:layout_weight="1"
            android:text="@string/skip" />
    </LinearLayout>
</LinearLayout>
