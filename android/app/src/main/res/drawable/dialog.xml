<?xml version="1.0" encoding="utf-8"?>
<inset xmlns:android="http://schemas.android.com/apk/res/android" android:inset="16dp">
    <shape>
        <solid android:color="@color/surface" />
        <corners android:radius="24dp" />
    </shape>
</inset>
