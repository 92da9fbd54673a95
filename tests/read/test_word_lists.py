"""The files of `grammars/words` share one set of names."""

from collections import Counter
from importlib.resources import files

import pytest

from asymmetry.read.wordlists import phrases, word_lists

FILES = ["titles.toml"]
FILES += [f"words/{file.name}" for file in files("asymmetry.grammars").joinpath("words").iterdir()]


@pytest.mark.parametrize("table", ["words", "verbs", "topics"])
def test_every_list_is_loaded_and_has_a_name_of_its_own(table):
    names = Counter(name for file in FILES for name in word_lists(file).get(table, {}))
    assert [name for name, count in names.items() if count > 1] == []
    assert {tag for _, tag in phrases(table).items()} == set(names)
