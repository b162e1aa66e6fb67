"""The limits that both ends of a relay socket know."""

MESSAGE_BYTES = 32_768
MESSAGES_PER_S = 4096
SMALL_BELOW_BYTES = 256
SMALL_MESSAGES_PER_S = 64
PINGS_AND_PONGS_PER_S = 8

GRANTS = 64
GRANT_LIFETIME_MS = 366 * 24 * 3600 * 1000
SNAPSHOTS_PER_MINUTE = 120
INVITATION_STREAMS = 2
DEVICE_STREAMS = 8
PENDING_STREAMS_PER_ROUTE = 4
STREAMS_PER_ROUTE = 16

DEADLINE_S = 10.0
PING_INTERVAL_S = 15.0
SILENCE_S = 45.0

# A ping waits behind all that the kernel holds, and the phone gives it 10 s. Buffers left to grow hold more than that
# on a slow link.
SOCKET_BUFFER_BYTES = 128 * 1024
