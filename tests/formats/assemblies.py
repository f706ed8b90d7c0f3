"""The smallest .NET assembly that declares a class, laid out as ECMA-335 says."""

import struct


def assembly(namespace, name, base_namespace, base):
    strings = b"\0" + b"".join(f"{each}\0".encode() for each in (namespace, name, base_namespace, base))
    starts = [at + 1 for at, byte in enumerate(strings) if not byte]
    tables = struct.pack("<IBBBBQQ3I", 0, 2, 0, 0, 1, 0b111, 0, 1, 1, 1) + bytes(10)
    tables += struct.pack("<3H", 0, starts[3], starts[2]) + struct.pack("<I5H", 1, starts[1], starts[0], 0b101, 1, 1)
    root = struct.pack("<4s8xI4s2xH", b"BSJB", 4, b"v4", 2)
    root += struct.pack("<II4sII12s", 56, len(tables), b"#~", 56 + len(tables), len(strings), b"#Strings")
    section = struct.pack("<8xI60x", 0x2000 + 72) + root + tables + strings
    headers = struct.pack("<2s58xI4s2xH12xH2x", b"MZ", 64, b"PE", 1, 224) + struct.pack("<H206xI12x", 0x10B, 0x2000)
    return (headers + struct.pack("<12xIII16x", 0x2000, len(section), 512)).ljust(512, b"\0") + section
