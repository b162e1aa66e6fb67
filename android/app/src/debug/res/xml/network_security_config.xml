<?xml version="1.0" encoding="utf-8"?>
<network-security-config>
    <!-- The invitation check confines cleartext to loopback. -->
    <base-config cleartextTrafficPermitted="true">
        <trust-anchors>
            <certificates src="system" />
        </trust-anchors>
    </base-config>
    <debug-overrides>
        <trust-anchors>
            <certificates src="@raw/test_authority" />
        </trust-anchors>
    </debug-overrides>
</network-security-config>
