"""Whether what was written to a pipe has reached its reader."""

import array
import fcntl
import os
import select
import stat
import termios
import time

_PATIENCE_SECONDS = 2.0
_LAST_LOOK_MILLISECONDS = 50


def await_reader(descriptor: int) -> None:
    """Raises BrokenPipeError if the reader leaves before the pipe ends, as `head` does.

    A write to a pipe succeeds as soon as its buffer has room, so the write alone does not show
    that. A reader that is merely slow is waited for only briefly.
    """
    if not stat.S_ISFIFO(os.fstat(descriptor).st_mode):
        return
    unread, deadline = array.array("i", [1]), time.monotonic() + _PATIENCE_SECONDS
    poll = select.poll()
    poll.register(descriptor, select.POLLERR)
    while unread[0] and time.monotonic() < deadline:
        fcntl.ioctl(descriptor, termios.FIONREAD, unread)
        if poll.poll(1 if unread[0] else _LAST_LOOK_MILLISECONDS):
            raise BrokenPipeError
