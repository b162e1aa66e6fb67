<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:id="@+id/home_screen"
    style="@style/Column"
    android:layout_height="match_parent"
    android:focusableInTouchMode="true">

    <LinearLayout
        style="@style/Row.Bar">

        <TextView
            android:id="@+id/host_name"
            style="@style/Body.Title"
            android:layout_width="0dp"
            android:layout_weight="1"
            android:layout_marginStart="16dp" />

        <TextView
            android:id="@+id/demo_badge"
            style="@style/Body.Small"
            android:layout_width="wrap_content"
            android:paddingHorizontal="10dp"
            android:paddingVertical="4dp"
            android:background="@drawable/warning"
            android:text="@string/demo"
            android:visibility="gone" />

        <ImageButton
            android:id="@+id/new_chat"
            style="@style/IconButton"
            android:src="@drawable/ic_add"
            android:contentDescription="@string/new_chat"
            android:tint="@color/accent" />

        <ImageButton
            android:id="@+id/open_settings"
            style="@style/IconButton"
            android:src="@drawable/ic_settings"
            android:contentDescription="@string/settings" />
    </LinearLayout>

    <EditText
        android:id="@+id/chat_search"
        style="@style/Field"
        android:layout_marginHorizontal="12dp"
        android:layout_marginBottom="4dp"
        android:hint="@string/search_chats"
        android:contentDescription="@string/search_chats"
        android:inputType="text"
        android:imeOptions="actionSearch|flagNoFullscreen" />

    <Button
        android:id="@+id/workspace_filter"
        style="@style/TextButton"
        android:layout_marginStart="8dp"
        android:drawableEnd="@drawable/ic_fold"
        android:maxLines="1"
        android:ellipsize="end"
        android:visibility="gone" />

    <dev.dshmobile.app.ui.Dock
        android:layout_width="match_parent"
        android:layout_height="wrap_content">

        <LinearLayout style="@style/Column">

            <include layout="@layout/connection_bar" />

            <include layout="@layout/pending_bar" />
        </LinearLayout>
    </dev.dshmobile.app.ui.Dock>

    <TextView
        android:id="@+id/list_empty"
        style="@style/Body"
        android:padding="32dp"
        android:gravity="center"
        android:textColor="@color/muted"
        android:visibility="gone" />

    <ListView
        android:id="@+id/chat_list"
        android:layout_width="match_parent"
        android:layout_height="0dp"
        android:layout_weight="1"
        android:divider="@null" />

    <Button
        android:id="@+id/show_older"
        style="@style/TextButton"
        android:layout_width="match_parent"
        android:text="@string/show_older"
        android:visibility="gone" />
</LinearLayout>
