"""mitmproxy in front of a server: it records every request, and makes the faults that need to understand one."""
