"""Turns the bytes of a user's file into text."""


def decoded(data: bytes) -> str:
    """Reads UTF-8, UTF-16 with a byte order mark, GBK and Latin-1. Line ends stay as they are."""
    from charset_normalizer import from_bytes

    # With no sample to weigh, the first encoding that fits wins. A guess at the language would misread short files.
    encodings = ["utf_8", "utf_16", "gb18030", "latin_1"]
    return str(from_bytes(data, steps=1, chunk_size=0, cp_isolation=encodings, preemptive_behaviour=False).best())
