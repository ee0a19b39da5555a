import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference_model.text import decoded


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(
    "text", ["", "1", "1\uff0c2", "值", "// 錦\nint x;\r\n", "// coding: latin-1 中文\n", "1,2\n" * 9999 + "完"]
)
def test_a_file_gives_its_text_however_short(text, encoding):
    if (text, encoding) != ("值", "gbk"):  # these two bytes are UTF-8 too
        assert decoded(text.encode(encoding)) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufeff")), st.sampled_from(["utf-8", "utf-16"]))
def test_any_unicode_text_is_read_back(text, encoding):
    assert decoded(text.encode(encoding)) == text


def test_other_bytes_keep_their_ascii():
    assert decoded(b"// caf\xe9\nint x;") == "// caf\xe9\nint x;"
    assert decoded("\ufeff1,2".encode("utf-16-be")) == "1,2"
