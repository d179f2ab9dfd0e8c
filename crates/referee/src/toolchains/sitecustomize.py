"""Starts before a confined Python program.

In the sandbox a call that sets a file's times succeeds and changes nothing, even where there is no such file.
`Path.touch()` creates a file only if that call fails, so here it looks first.
"""

import os
import sys

set_times = os.utime


class Utime:
    """It is no function, which an older pathlib would bind as a method."""

    def __call__(self, path: str, *times: object, **options: object) -> None:
        if not options:
            os.stat(path)
        set_times(path, *times, **options)  # type: ignore[arg-type]


os.utime = Utime()  # type: ignore[assignment]

# An installation may have a file of this name too.
sys.path.remove(os.path.dirname(__file__))
own = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError:
    sys.modules[__name__] = own
