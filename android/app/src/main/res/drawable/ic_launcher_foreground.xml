<?xml version="1.0" encoding="utf-8"?>
<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="108dp"
    android:height="108dp"
    android:viewportWidth="24"
    android:viewportHeight="24">
    <group android:pivotX="12" android:pivotY="12" android:scaleX="0.55" android:scaleY="0.55">
        <path
            android:pathData="M4,5h16v11H10l-4,4v-4H4zM8,8.5l2.5,2L8,12.5M13,12.5h3"
            android:strokeColor="#FFFFFF"
            android:strokeLineCap="round"
            android:strokeLineJoin="round"
            android:strokeWidth="1.6" />
    </group>
</vector>
