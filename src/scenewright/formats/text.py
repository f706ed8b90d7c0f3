"""Text files in whatever encoding they were saved."""

from charset_normalizer import from_bytes

from scenewright.formats.faults import Corrupt


def decoded(data: bytes) -> tuple[str, str]:
    """The text without its BOM, and its encoding: "utf-8" (ASCII too), or else the likeliest codec's name."""
    # Source code is full of symbols, which the default threshold can take for a wrong guess.
    best = from_bytes(data, threshold=1.0, preemptive_behaviour=False).best()
    if best is None:
        raise Corrupt("it is not text")
    encoding = "utf-8" if best.encoding == "ascii" else best.encoding.replace("_", "-")
    return str(best).removeprefix("\ufeff"), encoding
