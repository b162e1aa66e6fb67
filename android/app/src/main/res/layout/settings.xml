<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:id="@+id/settings_screen"
    style="@style/Column"
    android:layout_height="match_parent">

    <LinearLayout
        style="@style/Row.Bar">

        <ImageButton
            android:id="@+id/back"
            style="@style/IconButton"
            android:src="@drawable/ic_back"
            android:contentDescription="@string/chats" />

        <TextView
            style="@style/Body.Title"
            android:layout_marginStart="4dp"
            android:text="@string/settings" />
    </LinearLayout>

    <ScrollView
        android:layout_width="match_parent"
        android:layout_height="0dp"
        android:layout_weight="1">

        <LinearLayout
            style="@style/Column"
            android:paddingHorizontal="20dp"
            android:paddingBottom="24dp">

            <TextView
                style="@style/Body.Section"
                android:layout_marginTop="8dp"
                android:text="@string/notifications" />

            <Switch
                android:id="@+id/notifications_switch"
                style="@style/Body"
                android:minHeight="48dp"
                android:text="@string/notify_switch" />

            <TextView
                style="@style/Body.Small"
                android:text="@string/notify_explained" />

            <TextView
                android:id="@+id/notifications_unsupported"
                style="@style/Body"
                android:layout_marginTop="12dp"
                android:padding="12dp"
                android:background="@drawable/warning"
                android:text="@string/notify_unsupported"
                android:visibility="gone" />

            <LinearLayout
                android:id="@+id/notifications_blocked"
                style="@style/Column"
                android:layout_marginTop="12dp"
                android:background="@drawable/warning"
                android:visibility="gone">

                <TextView
                    style="@style/Body"
                    android:paddingHorizontal="12dp"
                    android:paddingTop="12dp"
                    android:text="@string/notify_blocked" />

                <Button
                    android:id="@+id/notifications_allow"
                    style="@style/TextButton"
                    android:text="@string/open_system_settings" />
            </LinearLayout>

            <TextView
                style="@style/Body.Section"
                android:text="@string/computer" />

            <TextView
                android:id="@+id/settings_host"
                style="@style/Body" />

            <TextView
                android:id="@+id/settings_identity"
                style="@style/Body.Small"
                android:layout_marginTop="8dp"
                android:textIsSelectable="true" />

            <TextView
                android:id="@+id/settings_phone"
                style="@style/Body.Small"
                android:layout_marginTop="16dp"
                android:textIsSelectable="true" />

            <Button
                android:id="@+id/remove_connection"
                style="@style/TextButton"
                android:layout_marginTop="8dp"
                android:paddingHorizontal="0dp"
                android:text="@string/remove_connection"
                android:textColor="@color/danger" />

            <TextView
                style="@style/Body.Section"
                android:text="@string/versions" />

            <TextView
                android:id="@+id/settings_versions"
                style="@style/Body.Small" />
        </LinearLayout>
    </ScrollView>
</LinearLayout>
