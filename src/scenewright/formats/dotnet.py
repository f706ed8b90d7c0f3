"""The classes of a .NET assembly, from its metadata tables (ECMA-335, partition II)."""

import struct

from scenewright.formats.faults import Corrupt, reading
from scenewright.frozen import frozen

_MODULE, _TYPE_REF, _TYPE_DEF, _FIELD, _METHOD, _MODULE_REF, _TYPE_SPEC, _ASSEMBLY_REF = 0, 1, 2, 4, 6, 26, 27, 35
_VISIBILITY, _INTERFACE, _ABSTRACT = 0x7, 0x20, 0x80
_DEEPEST = 64
GENERIC_BASE = "(generic)"


@frozen
class CompiledClass:
    namespace: str
    name: str
    is_abstract: bool
    bases: tuple[str, ...]
    """Full names, nearest first, up to the first that is in another assembly or is `GENERIC_BASE`."""


def read_classes(data: bytes, name: str) -> list[CompiledClass]:
    """An assembly's classes that are not nested. A native DLL has none."""
    with reading(data, name, "DLL"):
        try:
            streams = _streams(data)
            return _classes(streams.get(b"#~") or streams[b"#-"], streams[b"#Strings"]) if streams else []
        except (struct.error, LookupError, ValueError):
            raise Corrupt("its metadata cannot be followed") from None


def is_managed(headers: bytes) -> bool | None:
    """Whether a DLL that starts so is a .NET assembly. None if it is no DLL at all."""
    try:
        (pe,) = struct.unpack_from("<I", headers, 0x3C)
        return bool(_runtime_header(headers, pe)) if headers[pe : pe + 4] == b"PE\0\0" else None
    except struct.error:
        return None


def _runtime_header(data: bytes, pe: int) -> int:
    (magic,) = struct.unpack_from("<H", data, pe + 24)
    return int(struct.unpack_from("<I", data, pe + 24 + (96 if magic == 0x10B else 112) + 14 * 8)[0])


def _streams(data: bytes) -> dict[bytes, bytes]:
    (pe,) = struct.unpack_from("<I", data, 0x3C)
    signature, section_count, optional_size = struct.unpack_from("<4s2xH12xH", data, pe)
    if signature != b"PE\0\0":
        raise ValueError
    sections = [struct.unpack_from("<12xIII", data, pe + 24 + optional_size + 40 * at) for at in range(section_count)]

    def offset(address: int) -> int:
        return int([address - start + raw for start, size, raw in sections if 0 <= address - start < size].pop())

    if not (runtime_header := _runtime_header(data, pe)):
        return {}
    root = offset(struct.unpack_from("<I", data, offset(runtime_header) + 8)[0])
    at = root + 20 + struct.unpack_from("<I", data, root + 12)[0]
    streams = {}
    for _ in range(data[at - 2]):
        start, size = struct.unpack_from("<II", data, at)
        name = data[at + 8 : data.index(b"\0", at + 8)]
        streams[name] = data[root + start : root + start + size]
        at += 8 + (len(name) + 4) // 4 * 4
    return streams


def _classes(tables: bytes, strings: bytes) -> list[CompiledClass]:
    wide_heaps, present = struct.unpack_from("<6xBxQ", tables)
    numbers = [number for number in range(64) if present >> number & 1]
    counts = dict(zip(numbers, struct.unpack_from(f"<{len(numbers)}I", tables, 24), strict=True))
    text, guid = ("I" if wide_heaps & bit else "H" for bit in (1, 2))

    def index(*targets: int) -> str:
        tag_bits = (len(targets) - 1).bit_length()
        return "I" if max(counts.get(target, 0) for target in targets) >= 1 << 16 - tag_bits else "H"

    def string(at: int) -> str:
        return strings[at : strings.index(b"\0", at)].decode(errors="replace")

    layouts = {
        _MODULE: f"<H{text}3{guid}",
        _TYPE_REF: f"<{index(_MODULE, _MODULE_REF, _ASSEMBLY_REF, _TYPE_REF)}2{text}",
        _TYPE_DEF: f"<I2{text}{index(_TYPE_DEF, _TYPE_REF, _TYPE_SPEC)}{index(_FIELD)}{index(_METHOD)}",
    }
    at, rows = 24 + 4 * len(numbers), {}
    for table, layout in layouts.items():
        end = at + struct.calcsize(layout) * counts.get(table, 0)
        rows[table], at = list(struct.iter_unpack(layout, tables[at:end])), end

    def bases(extends: int, depth: int = 0) -> tuple[str, ...]:
        number, tag = divmod(extends, 4)
        if not number or tag > 1 or depth > _DEEPEST:
            return (GENERIC_BASE,) if number else ()
        row = rows[_TYPE_REF if tag else _TYPE_DEF][number - 1]
        return f"{string(row[2])}.{string(row[1])}".lstrip("."), *(() if tag else bases(row[3], depth + 1))

    return [
        CompiledClass(string(namespace), string(name), bool(flags & _ABSTRACT), bases(extends))
        for flags, name, namespace, extends, _, _ in rows[_TYPE_DEF]
        if flags & _VISIBILITY <= 1 and not flags & _INTERFACE
    ]
