"""An HTTP proxy on loopback that tunnels to one port of loopback, and nowhere else."""

import asyncio
from contextlib import asynccontextmanager, closing, suppress

# DSH adds 127.0.0.1 to NO_PROXY. Nothing listens at this address, which the proxy takes for that one.
BEHIND_THE_PROXY = "127.0.0.2"


@asynccontextmanager
async def web_proxy(port):
    """Yields its address, and the heads of the requests that it has let through."""
    heads, tasks = [], []

    async def copy(reader, writer):
        with closing(writer), suppress(ConnectionError):
            while data := await reader.read(65536):
                writer.write(data)

    async def serve(reader, writer):
        tasks.append(asyncio.current_task())
        with closing(writer), suppress(asyncio.CancelledError):
            head = (await reader.readuntil(b"\r\n\r\n")).decode()
            if head.startswith((f"CONNECT 127.0.0.1:{port} ", f"CONNECT {BEHIND_THE_PROXY}:{port} ")):
                heads.append(head)
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
                writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
                await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        try:
            yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}", heads
        finally:
            for task in tasks:
                task.cancel()
