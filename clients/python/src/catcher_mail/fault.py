"""A rule that makes sending fail."""

from dataclasses import dataclass, field
from typing import Self

from .connection import Call, Connection
from .errors import RefusalError

__tracebackhide__ = True


@dataclass(frozen=True)
class Fault:
    """Get one from `Inbox.fault`. As a context manager, it is removed at the end of the block."""

    id: str
    _connection: Connection = field(repr=False)

    def remove(self) -> None:
        """Ends the fault, unless it has ended already."""
        try:
            self._connection.call(Call("DELETE", f"/v1/faults/{self.id}"))
        except RefusalError as refusal:
            if refusal.error != "unknown_fault":
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()
