"""Keeps the passwords in URLs out of logs, errors and pages."""

import re

# Up to the last "@", since people paste passwords that hold "@" or "/" without escaping them.
_IN_ADDRESS = re.compile(r"(://[^\s:/@]*:)(?!PASSWORD@HOST)\S*(?=@)")
_IN_QUERY = re.compile(r"(password=)[^\s&'\"]+", re.IGNORECASE)


def without_passwords(text: str) -> str:
    return _IN_QUERY.sub(r"\1***", _IN_ADDRESS.sub(r"\1***", text))
