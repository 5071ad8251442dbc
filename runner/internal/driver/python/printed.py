"""Splits what a sheet printed into the text of each row."""

from __future__ import annotations

from actuate import ROW_MARK

MAX_PRINTED = 16 << 10


class Printed:
    """Collects the start of what each row prints, however much that is."""

    def __init__(self, rows: int) -> None:
        self.rows = rows
        self.texts = [b""]
        self.held = b""

    def feed(self, data: bytes, final: bool = False) -> None:
        *ended, rest = (self.held + data).split(ROW_MARK, self.rows - len(self.texts))
        split = len(rest) if final else max(0, len(rest) - len(ROW_MARK) + 1)
        self.held = rest[split:]
        for number, part in enumerate([*ended, rest[:split]]):
            if number:
                self.texts.append(b"")
            self.texts[-1] += part[: MAX_PRINTED + 1 - len(self.texts[-1])]

    def text(self, row: int) -> str:
        data = self.texts[row] if row < len(self.texts) else b""
        return data[:MAX_PRINTED].decode(errors="replace") + ("…" if len(data) > MAX_PRINTED else "")
