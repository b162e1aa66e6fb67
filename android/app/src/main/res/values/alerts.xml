<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="ongoing_unreachable">The computer cannot be reached. Still trying</string>
    <string name="stop_watching_title">No longer waiting for the result</string>
    <string name="stop_revoked">This phone’s access was revoked</string>
    <string name="stop_chat_gone">The chat was archived, or this phone may no longer read it</string>
    <string name="stop_unsupported">The computer’s plugin cannot report results</string>
    <string name="stop_not_sent">The message did not reach the agent</string>
    <string name="stop_too_many">The app follows only the newest 32 tasks</string>
    <string name="stop_expired">24 hours have passed</string>
    <string name="stop_damaged">The app’s saved data is damaged, so check any running tasks yourself</string>
    <string name="stop_storage_full">The phone’s storage is full. Free some and open the app</string>
</resources>
