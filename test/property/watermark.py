"""The model of a view's watermark: docs/semantics.md, "The watermark"."""

from dataclasses import dataclass

from expressions import Row
from times import END, NEVER, Time


@dataclass
class Device:
    """A value of watermark_by that is not idle. A view without that option has a single one."""

    newest: Time = NEVER
    quiet: int = 0


class Watermark:
    def __init__(self, options: dict) -> None:
        self.options = options
        self.at: Time = NEVER
        self.closed_until: Time = NEVER
        self.newest: Time = NEVER
        self.devices: dict[int | None, Device] = {}
        self.quiet = 0

    def see(self, row: Row, committed_at: int) -> None:
        """Notes a row whose time is valid and not in the future."""
        time = row["ts"] if self.options["max_future"] is None else min(row["ts"], committed_at)
        name = row["device"] if self.options.get("watermark_by") else None
        device = self.devices.setdefault(name, Device())
        device.newest, device.quiet = max(device.newest, time), 0
        self.newest, self.quiet = max(self.newest, time), 0

    def follow(self) -> None:
        """Moves to where the rows so far, and the present options, put the watermark."""
        followed = min((device.newest for device in self.devices.values()), default=self.newest)
        self.advance(followed - self.options["watermark_delay"])

    def advance(self, time: Time) -> None:
        self.at = max(self.at, time)
        self.closed_until = max(self.closed_until, self.at - self.options["allowed_lateness"])

    def wait(self, length: int, clock: int) -> None:
        """Lets time pass with nothing to read. The clock then shows `clock`."""
        timeout = self.options.get("idle_timeout")
        if not timeout:
            return
        for name, device in list(self.devices.items()):
            device.quiet += length
            if device.quiet >= timeout:
                del self.devices[name]
        was_idle = self.quiet >= timeout
        self.quiet += length
        if self.quiet >= timeout:
            moved = self.newest + (length if was_idle else self.quiet)
            self.newest = max(self.newest, min(moved, clock))
        self.follow()

    def has_ended(self) -> bool:
        return self.at == END
