<?xml version="1.0" encoding="utf-8"?>
<!-- An app for testing the embedded phone itself. Some of its buttons break Android's rules on purpose. -->
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="dev.specimen">
    <uses-permission android:name="android.permission.ACCESS_NETWORK_STATE" />
    <uses-permission android:name="android.permission.INTERNET" />
    <uses-permission android:name="android.permission.POST_NOTIFICATIONS" />
    <uses-permission android:name="android.permission.RECEIVE_BOOT_COMPLETED" />
    <uses-permission android:name="android.permission.FOREGROUND_SERVICE" />
    <uses-permission android:name="android.permission.FOREGROUND_SERVICE_DATA_SYNC" />
    <uses-permission android:name="android.permission.WRITE_SECURE_SETTINGS" />

    <application
        android:name="specimen.Specimen"
        android:appComponentFactory="specimen.Factory"
        android:networkSecurityConfig="@xml/network_security_config"
        android:theme="@android:style/Theme.Material.Light.NoActionBar">
        <activity
            android:name="specimen.Buttons"
            android:exported="true"
            android:launchMode="singleTop">
            <intent-filter>
                <action android:name="android.intent.action.MAIN" />
                <category android:name="android.intent.category.LAUNCHER" />
            </intent-filter>
        </activity>
        <activity
            android:name="specimen.Later"
            android:exported="true" />
        <service
            android:name="specimen.Chore"
            android:permission="android.permission.BIND_JOB_SERVICE" />
        <receiver
            android:name="specimen.Bell"
            android:enabled="false" />
        <activity
            android:name="specimen.Trial"
            android:exported="true"
            android:taskAffinity="dev.specimen.trials" />
        <service android:name="specimen.Doubler" />
        <receiver
            android:name="specimen.Appender"
            android:exported="true">
            <intent-filter>
                <action android:name="specimen.CHAIN" />
            </intent-filter>
        </receiver>
        <service
            android:name="specimen.Worker"
            android:foregroundServiceType="dataSync" />
        <receiver
            android:name="specimen.Starter"
            android:exported="false">
            <intent-filter>
                <action android:name="android.intent.action.BOOT_COMPLETED" />
            </intent-filter>
        </receiver>
    </application>
</manifest>
