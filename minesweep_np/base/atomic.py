"""Write a file so that a failure leaves the old one whole."""

import os
import re
import secrets
import shutil
import stat
from pathlib import Path

_STREAMS = {"/dev/stdout": "/dev/fd/1", "/dev/stderr": "/dev/fd/2"}
_DESCRIPTOR = re.compile(r"(?:/dev|/proc/self)/fd/([0-9]{1,9})")


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    try:
        name = os.path.abspath(path)
        if descriptor := _DESCRIPTOR.fullmatch(_STREAMS.get(name, name)):
            # Opening it by name would replace, or rewind, the file that a shell sends it to.
            with open(int(descriptor[1]), "wb", closefd=False) as stream:
                stream.write(data)
        else:
            _replace(Path(path), data)
    except OSError as error:
        if error.errno is None:
            raise
        # The error names the caller's path, not the draft's.
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _replace(path: Path, data: bytes) -> None:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):  # a pipe or device is written, not replaced
        path.write_bytes(data)
        return
    target = path.resolve()  # replace a link's target, not the link
    draft = target.with_name(f".{target.name[:32]}.{secrets.token_hex(8)}")
    try:
        if mode is not None:
            target.open("ab").close()  # a rename would ignore that the file is read-only
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        if draft.exists():
            draft.unlink()
