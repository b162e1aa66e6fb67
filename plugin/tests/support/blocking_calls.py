"""Loaded into a plugin process, notes each call on its event loop's thread that can wait for a disk or a lock."""

import io
import os
import sqlite3
import sys
import time

FUNCTIONS = {
    *(io.open, os.open, os.stat, os.lstat, os.listdir, os.scandir, os.readlink, os.mkdir, os.rmdir, os.unlink),
    *(os.replace, os.rename, os.fsync, time.sleep, sqlite3.connect),
}
OBJECTS = (sqlite3.Connection, sqlite3.Cursor, io.BufferedReader, io.BufferedWriter, io.FileIO)
METHODS = {"execute", "executemany", "commit", "fetchone", "fetchall", "read", "write", "flush"}


def note_in(path):
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)

    def look(frame, event, called):
        if event == "c_call" and _can_block(called) and (place := _place(frame)):
            os.write(descriptor, f"{called.__qualname__} from {place}\n".encode())

    sys.setprofile(look)


def _can_block(called):
    owner = called.__self__
    return called.__name__ in METHODS if isinstance(owner, OBJECTS) else type(owner) is type(os) and called in FUNCTIONS


def _place(frame):
    """The plugin's line that led to the call. None within an import, which happens once."""
    while frame and "dshm_plugin" not in frame.f_code.co_filename:
        if "importlib" in frame.f_code.co_filename:
            return None
        frame = frame.f_back
    return frame and f"{frame.f_code.co_filename}:{frame.f_lineno}"
