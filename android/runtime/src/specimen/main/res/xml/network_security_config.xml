<?xml version="1.0" encoding="utf-8"?>
<network-security-config>
    <debug-overrides>
        <trust-anchors>
            <certificates src="@raw/test_authority" />
        </trust-anchors>
    </debug-overrides>
</network-security-config>
