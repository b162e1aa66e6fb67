"""mitmproxy in front of the plugin: it records every request, and makes the faults that need to understand one."""
