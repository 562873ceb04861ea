"""Keeps the passwords in URLs out of logs, errors and pages, in time linear in the text's length."""

import re

_WORD = re.compile(r"\S+")
_BEFORE_PASSWORD = re.compile(r"://[^:/@]*+:(?!PASSWORD@HOST)")
_IN_QUERY = re.compile(r"(password=)[^\s&'\"]+", re.IGNORECASE)


def without_passwords(text: str) -> str:
    return _IN_QUERY.sub(r"\1***", _WORD.sub(_hide_in_address, text))


def _hide_in_address(match: re.Match[str]) -> str:
    word = match[0]
    # It ends at the last "@", since people paste passwords that hold "@" or "/" without escaping them.
    before, end = _BEFORE_PASSWORD.search(word), word.rfind("@")
    return f"{word[: before.end()]}***{word[end:]}" if before and before.end() <= end else word
