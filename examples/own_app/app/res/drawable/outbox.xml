<?xml version="1.0" encoding="utf-8"?>
<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="24dp" android:height="24dp" android:viewportWidth="24" android:viewportHeight="24">
    <path android:fillColor="#6750A4" android:pathData="M12,3 L19,11 H14 V17 H10 V11 H5 Z M4,19 H20 V21 H4 Z" />
</vector>
