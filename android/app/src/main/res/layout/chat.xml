<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:id="@+id/chat_screen"
    style="@style/Column"
    android:layout_height="match_parent"
    android:focusableInTouchMode="true">

    <LinearLayout
        style="@style/Row.Bar">

        <ImageButton
            android:id="@+id/chat_drawer"
            style="@style/IconButton"
            android:src="@drawable/ic_back"
            android:contentDescription="@string/chats" />

        <LinearLayout
            style="@style/Column"
            android:layout_width="0dp"
            android:layout_weight="1"
            android:layout_marginHorizontal="4dp">

            <TextView
                android:id="@+id/chat_title"
                style="@style/Body.Title"
                android:textSize="17sp" />

            <TextView
                android:id="@+id/chat_activity"
                style="@style/Body.Small"
                android:maxLines="1"
                android:ellipsize="end" />
        </LinearLayout>

        <ImageButton
            android:id="@+id/chat_menu"
            style="@style/IconButton"
            android:src="@drawable/ic_more"
            android:contentDescription="@string/chat_options"
            android:visibility="gone" />
    </LinearLayout>

    <View
        android:layout_width="match_parent"
        android:layout_height="1dp"
        android:background="@color/outline" />

    <include layout="@layout/connection_bar" />

    <dev.dshmobile.app.ui.chat.TailScroller
        android:id="@+id/chat_timeline"
        android:layout_width="match_parent"
        android:layout_height="0dp"
        android:layout_weight="1">

        <LinearLayout
            style="@style/Column"
            android:paddingHorizontal="16dp"
            android:paddingVertical="8dp">

            <LinearLayout
                android:id="@+id/messages"
                style="@style/Column" />

            <include layout="@layout/question_card" />
        </LinearLayout>
    </dev.dshmobile.app.ui.chat.TailScroller>

    <dev.dshmobile.app.ui.Dock
        android:id="@+id/chat_dock"
        android:layout_width="match_parent"
        android:layout_height="wrap_content">

        <LinearLayout
            style="@style/Column">

            <include layout="@layout/pending_bar" />

            <TextView
                android:id="@+id/unsaved_title"
                style="@style/Body"
                android:layout_marginHorizontal="8dp"
                android:layout_marginVertical="4dp"
                android:minHeight="48dp"
                android:paddingHorizontal="16dp"
                android:paddingVertical="8dp"
                android:gravity="center_vertical"
                android:background="@drawable/panel"
                android:textSize="14sp"
                android:visibility="gone" />

            <LinearLayout
                android:id="@+id/queue_group"
                style="@style/Column"
                android:layout_marginHorizontal="8dp"
                android:layout_marginVertical="4dp"
                android:background="@drawable/panel"
                android:visibility="gone">

                <LinearLayout
                    style="@style/Row">

                    <TextView
                        android:id="@+id/queue_toggle"
                        style="@style/Body.Small"
                        android:layout_width="0dp"
                        android:layout_weight="1"
                        android:minHeight="48dp"
                        android:paddingHorizontal="16dp"
                        android:gravity="center_vertical"
                        android:background="?android:selectableItemBackground" />

                    <ImageButton
                        android:id="@+id/queue_arrow"
                        style="@style/IconButton" />
                </LinearLayout>

                <LinearLayout
                    android:id="@+id/queue_items"
                    style="@style/Column" />
            </LinearLayout>

            <TextView
                android:id="@+id/attachments_failed"
                style="@style/Body.Small"
                android:paddingHorizontal="24dp"
                android:paddingVertical="4dp"
                android:textColor="@color/danger"
                android:accessibilityLiveRegion="polite"
                android:visibility="gone" />

            <LinearLayout
                android:id="@+id/attachments"
                style="@style/Column" />
        </LinearLayout>
    </dev.dshmobile.app.ui.Dock>

    <LinearLayout
        android:id="@+id/composer"
        style="@style/Row"
        android:paddingHorizontal="8dp"
        android:paddingVertical="6dp"
        android:gravity="bottom">

        <ImageButton
            android:id="@+id/attach"
            style="@style/IconButton"
            android:src="@drawable/ic_attach"
            android:contentDescription="@string/attach"
            android:visibility="gone" />

        <EditText
            android:id="@+id/message_input"
            style="@style/Field"
            android:layout_width="0dp"
            android:layout_weight="1"
            android:layout_marginHorizontal="4dp"
            android:hint="@string/message_hint"
            android:contentDescription="@string/message_hint"
            android:inputType="textMultiLine|textCapSentences"
            android:imeOptions="flagNoFullscreen"
            android:maxLines="4" />

        <ImageButton
            android:id="@+id/stop_run"
            style="@style/IconButton"
            android:src="@drawable/ic_stop"
            android:contentDescription="@string/stop_task"
            android:tint="@color/danger"
            android:visibility="gone" />

        <ImageButton
            android:id="@+id/send_message"
            style="@style/IconButton"
            android:src="@drawable/ic_send"
            android:contentDescription="@string/send_message"
            android:background="@drawable/filled_button"
            android:tint="@color/on_accent" />
    </LinearLayout>
</LinearLayout>
