"""A sound's length, channels and sample rate, from its header."""

from io import BytesIO

from tinytag import TinyTag, TinyTagException, UnsupportedFormatError

from scenewright.formats.faults import Corrupt, Unsupported, reading
from scenewright.frozen import frozen


@frozen
class AudioHeader:
    seconds: float
    channels: int
    sample_rate: int


def read_audio_header(data: bytes, name: str) -> AudioHeader:
    with reading(data, name, "sound"):
        try:
            tag = TinyTag.get(name, file_obj=BytesIO(data), tags=False)
        except UnsupportedFormatError:
            raise Unsupported("save it as WAV, AIFF, Ogg, MP3 or FLAC") from None
        except TinyTagException:
            raise Corrupt("its header is malformed") from None
        if tag.duration is None or not tag.channels or not tag.samplerate:
            raise Corrupt("its header is missing or cut short")
        return AudioHeader(tag.duration, tag.channels, tag.samplerate)
