import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asymmetry import InputError
from asymmetry.load.targets import Target, load_skill

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


@pytest.fixture(scope="module")
def decode(tmp_path_factory):
    """The text of a skill's page that holds these bytes. Unlike a skill, a page may be empty."""
    folder = tmp_path_factory.mktemp("skill")
    (folder / "SKILL.md").write_text("Read `page.md`.")

    def read(raw):
        (folder / "page.md").write_bytes(raw)
        skill = load_skill(Target(str(folder / "SKILL.md")))
        return skill.surroundings.open("page.md", skill.source).text

    return read


@seeded
@given(
    st.lists(st.text(st.characters(exclude_categories=["C"])), min_size=1, max_size=5),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_unicode_survives_any_encoding_and_line_ending(decode, lines, encoding, ending):
    assert decode(ending.join(lines).encode(encoding)) == "\n".join(lines)


@seeded
@given(st.binary(max_size=200) | st.binary(max_size=50).map(b"\xff\xfe".__add__))
def test_any_bytes_give_clean_text_or_a_named_error(decode, raw):
    try:
        text = decode(raw)
    except InputError as error:
        assert "page.md: is " in str(error)
    else:
        assert b"\r" not in text.encode() and "\0" not in text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be"])
def test_text_with_no_mark(decode, encoding):
    assert decode("# “Café” – don’t wait".encode(encoding)) == "# “Café” – don’t wait"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "utf-8"])
@pytest.mark.parametrize("text", ["", "# 日本語 → “é”"])
def test_a_mark_of_either_byte_order(decode, encoding, text):
    assert decode(f"\ufeff{text}".encode(encoding)) == text


def test_bytes_of_no_one_encoding_still_open(decode):
    assert decode("” → ".encode() + b"don\x92t ask\x81").endswith("t ask\x81")


@pytest.mark.parametrize("raw", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(64), bytes(range(1, 99))])
def test_binary_is_refused(decode, raw):
    with pytest.raises(InputError, match="binary"):
        decode(raw)
