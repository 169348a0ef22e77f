"""Write a file so that a failure leaves the old one whole."""

import os
import secrets
import shutil
from pathlib import Path


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    given = Path(path)
    if given.exists() and not given.is_file():  # a pipe or device must be written, not replaced
        given.write_bytes(data)
        return
    target = given.resolve()  # replace a link's target, not the link
    draft = target.with_name(f".{target.name[:32]}.{secrets.token_hex(8)}")
    try:
        if target.exists():
            target.open("ab").close()  # a rename would ignore that the file is read-only
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(
            error.errno, error.strerror, os.fspath(path)
        ) from None  # not the draft's name
    finally:
        if draft.exists():
            draft.unlink()
