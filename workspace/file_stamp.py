"""Telling that a file may have changed, without reading it."""

import os
import stat
from typing import NamedTuple


class Stamp(NamedTuple):
    """What the file system says of a path, which changes whenever its content may have."""

    file_type: int
    size: int
    inode: int
    changed_ns: int
    is_link_to_directory: bool = False


ABSENT = Stamp(0, 0, 0, 0)


def stamp_of(place: str | os.PathLike[str]) -> Stamp:
    """Return a path's stamp. That of a link to a file changes with the file."""
    try:
        status = os.lstat(place)
        file_type = stat.S_IFMT(status.st_mode)
        is_link = file_type == stat.S_IFLNK
        if is_link and os.path.isfile(place):
            status = os.stat(place)
    except (OSError, ValueError):
        return ABSENT
    changed_ns = max(status.st_mtime_ns, status.st_ctime_ns)
    return Stamp(file_type, status.st_size, status.st_ino, changed_ns, is_link and os.path.isdir(place))
