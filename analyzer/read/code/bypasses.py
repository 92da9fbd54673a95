"""Works out which tests let a script get around a prompt: for a terminal, a flag or a variable."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

TERMINAL = "terminal"
_TERMINAL_TEST = (
    r"isatty|(?:\[|test)\s(?:[^\]\n]{0,40}\s)?-t\s+[012]\b|\btty\s+-s|is_?(?:a_)?tty|isTTY"
)
_FLAG = r"(?<![\w\-])--?[a-zA-Z][\w\-]*"
_CONSENT = (
    r"(?i)(?:^|[\W_])(?:y|yes|force|non.?interactive|no.?(?:input|prompt|confirm)|batch|headless"
    r"|unattended|auto|ci|assume|skip)(?:$|[\W_])"
)


class Bypasses:
    """Follows flags through the variables that they set. Tests are given as their source text."""

    def __init__(self) -> None:
        self._of_name: dict[str, frozenset[str]] = {}
        self._after_exit: dict[str, frozenset[str]] = defaultdict(frozenset)

    def of(self, tests: Iterable[str]) -> frozenset[str]:
        """The flags and variables that the tests depend on, and `TERMINAL` if they test for one."""
        found: set[str] = set()
        for test in tests:
            if re.search(_TERMINAL_TEST, test):
                found.add(TERMINAL)
            # In `[ -f x ]` the dash starts an operator; after `=`, `is` or `|` it starts a flag.
            flags = re.findall(rf"""(?:=|\bis|\||^|\(|,|not)\s*["']?({_FLAG})""", test)
            found.update(flags)
            for name in re.findall(r"[A-Za-z_]\w*", test):
                found |= self._of_name.get(name, frozenset())
                if name.isupper() and re.search(_CONSENT, name):
                    found.add(name)
        return frozenset(found)

    def record_value(self, name: str, bypasses: frozenset[str]) -> None:
        """Records that the value of a variable or a function depends on `bypasses`."""
        if bypasses and len(known := self._of_name.get(name, frozenset())) < 20:
            self._of_name[name] = known | bypasses

    def record_exit(self, scope: str, tests: Iterable[str]) -> None:
        """Records an early exit, which guards whatever follows it in its function."""
        ways = {way for way in self.of(tests) if way == TERMINAL or is_consent(way)}
        if len(self._after_exit[scope]) < 20:
            self._after_exit[scope] |= ways

    def at(self, scope: str, tests: Iterable[str]) -> frozenset[str]:
        """The flags and tests that bypass code under `tests`, or by an earlier exit in `scope`."""
        return self.of(tests) | self._after_exit[scope]


def around_functions(
    calls: Sequence[tuple[str, str, frozenset[str]]], imported: Mapping[str, frozenset[str]]
) -> Mapping[str, frozenset[str]]:
    """For each function, what bypasses all of its calls. A call is (caller, callee, bypasses)."""
    shared = imported
    for _ in range(3):  # as deep as helpers call helpers
        outer, shared = shared, dict(imported)
        for caller, callee, own in calls:
            bypasses = own.union(outer.get(caller, ()))
            shared[callee] = shared.get(callee, bypasses) & bypasses
    return shared


def is_consent(name: str) -> bool:
    """Whether a flag or variable reads as "do not ask"."""
    return bool(re.search(_CONSENT, name))
