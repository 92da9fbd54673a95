"""Cuts a sentence into the words that the network sees."""

import re

# Case and punctuation are dropped, so they cannot change a reading. The marks that are kept say
# what a word is: a question, a quotation, code, a flag, a variable, a path or a blank to fill.
# The first line is only a quick way through ordinary words.
_WORD = re.compile(
    r"""\ ?+ ( [a-z]++(?=[\ ,.:])
      | [^\W\d_]+(?:'[a-z]+)? | (?<!\d)\d | [`"?$~<{\[@=] | (?<![\w-])--(?=[a-z])
      | [/_](?=\w) | \.(?=[a-z]{2}) )""",
    re.X,
)


def words_of(text: str) -> list[str]:
    """The words and marks of a text, in lower case. A number is cut to its first digit."""
    return _WORD.findall(text.lower())
