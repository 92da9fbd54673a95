import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asymmetry import InputError
from asymmetry.load.decode import decode

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


@seeded
@given(
    st.lists(st.text(st.characters(exclude_categories=["C"])), min_size=1, max_size=5),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_unicode_survives_any_encoding_and_line_ending(lines, encoding, ending):
    assert decode(ending.join(lines).encode(encoding), "f") == "\n".join(lines)


@seeded
@given(st.binary(max_size=200) | st.binary(max_size=50).map(b"\xff\xfe".__add__))
def test_any_bytes_give_clean_text_or_a_named_error(raw):
    try:
        text = decode(raw, "f")
    except InputError as error:
        assert str(error).startswith("f: is ")
    else:
        assert b"\r" not in text.encode() and "\0" not in text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be"])
def test_text_with_no_mark(encoding):
    assert decode("# “Café” – don’t wait".encode(encoding), "f") == "# “Café” – don’t wait"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "utf-8"])
@pytest.mark.parametrize("text", ["", "# 日本語 → “é”"])
def test_a_mark_of_either_byte_order(encoding, text):
    assert decode(f"\ufeff{text}".encode(encoding), "f") == text


def test_bytes_of_no_one_encoding_still_open():
    assert decode("” → ".encode() + b"don\x92t ask\x81", "f").endswith("t ask\x81")


@pytest.mark.parametrize("raw", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(64), bytes(range(1, 99))])
def test_binary_is_refused(raw):
    with pytest.raises(InputError, match="binary"):
        decode(raw, "f")
