"""Bytes to text, for the formats that do not declare an encoding."""

from bs4.dammit import UnicodeDammit


def decoded(content: bytes) -> str:
    return (
        UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""
    )
