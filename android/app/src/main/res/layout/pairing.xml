<?xml version="1.0" encoding="utf-8"?>
<ScrollView xmlns:android="http://schemas.android.com/apk/res/android"
    android:id="@+id/pairing_screen"
    android:layout_width="match_parent"
    android:layout_height="match_parent">

    <LinearLayout
        style="@style/Column"
        android:padding="24dp">

        <ImageView
            android:layout_width="56dp"
            android:layout_height="56dp"
            android:layout_marginTop="16dp"
            android:src="@drawable/ic_notification"
            android:tint="@color/accent"
            android:importantForAccessibility="no" />

        <TextView
            style="@style/Body.Title"
            android:layout_marginTop="12dp"
            android:text="@string/pairing_title"
            android:textSize="26sp"
            android:maxLines="3" />

        <TextView
            style="@style/Body"
            android:layout_marginTop="8dp"
            android:text="@string/pairing_intro"
            android:textColor="@color/muted" />

        <TextView
            android:id="@+id/pairing_error"
            style="@style/Body"
            android:layout_marginTop="16dp"
            android:padding="12dp"
            android:background="@drawable/warning"
            android:accessibilityLiveRegion="assertive"
            android:visibility="gone" />

        <TextView
            android:id="@+id/pairing_progress"
            style="@style/Body"
            android:layout_marginTop="16dp"
            android:padding="12dp"
            android:background="@drawable/panel"
            android:text="@string/connecting"
            android:accessibilityLiveRegion="polite"
            android:visibility="gone" />

        <EditText
            android:id="@+id/pairing_device_name"
            style="@style/Field"
            android:layout_marginTop="20dp"
            android:hint="@string/phone_name"
            android:contentDescription="@string/phone_name"
            android:inputType="textCapSentences"
            android:maxLength="128" />

        <Button
            android:id="@+id/pairing_scan"
            style="@style/FilledButton"
            android:layout_width="match_parent"
            android:layout_marginTop="16dp"
            android:text="@string/scan_code" />

        <Button
            android:id="@+id/pairing_file"
            style="@style/TextButton"
            android:layout_width="match_parent"
            android:layout_marginTop="4dp"
            android:text="@string/open_invitation" />

        <Button
            android:id="@+id/pairing_manual"
            style="@style/TextButton"
            android:layout_width="match_parent"
            android:text="@string/paste_manually" />

        <LinearLayout
            android:id="@+id/pairing_paste"
            style="@style/Column"
            android:layout_marginTop="8dp"
            android:visibility="gone">

            <EditText
                android:id="@+id/pairing_invitation"
                style="@style/Field"
                android:hint="@string/invitation_json"
                android:contentDescription="@string/invitation_json"
                android:inputType="textPassword"
                android:fontFamily="sans-serif"
                android:saveEnabled="false" />

            <Button
                android:id="@+id/pairing_preview"
                style="@style/FilledButton"
                android:layout_width="match_parent"
                android:layout_marginTop="12dp"
                android:text="@string/review_identity" />
        </LinearLayout>
    </LinearLayout>
</ScrollView>
