"""The samples of an Alembic file's lenses, of which Blender imports only the first.

The file is in Ogawa's form: a tree of groups, whose leaves are runs of bytes. An object's group holds its properties,
its children, and their names. A compound property's group holds its parts, and their headers.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

IS_DATA = 1 << 63
OWN_METADATA = 255
HASH_BYTES = 16
ACYCLIC = 1e300  # a cycle's length from which each time is given


@dataclass
class Lens:
    """At a time in seconds. The film is measured in centimetres."""

    time: float
    focal_length: float
    width: float
    offsets: tuple[float, float]


class Cursor:
    def __init__(self, content: bytes) -> None:
        self.content, self.at = content, 0

    def take(self, form: str) -> Any:
        values = struct.unpack_from(f"<{form}", self.content, self.at)
        self.at += struct.calcsize(f"<{form}")
        return values[0] if len(form) == 1 else values

    def text(self, length_form: str) -> str:
        return bytes(self.take(f"{self.take(length_form)}s")[0]).decode(errors="replace")

    def __bool__(self) -> bool:
        return self.at < len(self.content)


class Archive:
    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        file.seek(8)
        root = self.group(struct.unpack("<Q", file.read(8))[0])
        self.top = root[2]
        self.clocks = []
        rest = Cursor(self.data(root[4]))
        while rest:
            _, cycle, count = rest.take("IdI")
            self.clocks.append((cycle, rest.take(f"{count}d")))

    def counted(self, place: int, size: int) -> bytes:
        self.file.seek(place)
        return self.file.read(size * struct.unpack("<Q", self.file.read(8))[0]) if place else b""

    def data(self, place: int) -> bytes:
        return self.counted(place & ~IS_DATA, 1)

    def group(self, place: int) -> list[int]:
        return [child for (child,) in struct.iter_unpack("<Q", self.counted(place, 8))]

    def properties(self, place: int) -> dict[str, tuple[int, int, int, int, int]]:
        """Each one's group, its count of samples, the first and the last that change, and its clock."""
        parts, found = self.group(place), {}
        rest = Cursor(self.data(parts[-1]) if parts else b"")
        for part in parts[:-1]:
            flags = rest.take("I")
            number = "BHI"[flags >> 2 & 3]
            count = first = last = clock = 0
            if flags & 3:
                count = rest.take(number)
                first, last = rest.take(2 * number) if flags & 0x200 else (0, 0) if flags & 0x800 else (1, count - 1)
                clock = rest.take(number) if flags & 0x100 else 0
            found[rest.text(number)] = (part, count, first, last, clock)
            if flags >> 20 & 255 == OWN_METADATA:
                rest.text(number)
        return found

    def lenses_of(self, place: int) -> list[Lens]:
        """None unless it is a camera whose lens changes."""
        schema = self.properties(self.group(place)[0]).get(".geom")
        part, count, first, last, clock = (self.properties(schema[0]) if schema else {}).get(".core", (0,) * 5)
        samples, (cycle, times), lenses = self.group(part), self.clocks[clock], []
        for index in range(count if last else 0):
            core = struct.unpack_from("<5d", self.data(samples[max(min(index, last) - first + 1, 0)]), HASH_BYTES)
            time = times[index] if cycle > ACYCLIC else times[index % len(times)] + index // len(times) * cycle
            lenses.append(Lens(time, core[0], core[1], (core[2], core[4])))
        return lenses

    def zooms(self, place: int) -> Iterator[tuple[str, list[Lens]]]:
        """Of the objects below one, by their names."""
        parts = self.group(place)
        rest = Cursor(self.data(parts[-1]))
        for child in parts[1:-1]:
            name = rest.text("I")
            if rest.take("B") == OWN_METADATA:
                rest.text("I")
            if lenses := self.lenses_of(child):
                yield name, lenses
            yield from self.zooms(child)


def read_zooms(path: str) -> list[tuple[str, list[Lens]]]:
    with open(path, "rb") as file:
        archive = Archive(file)
        return list(archive.zooms(archive.top))
