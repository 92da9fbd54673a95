"""One YAML value, built from parser events so that depth and aliases can be bounded."""

from dataclasses import dataclass, field

import yaml

from ..errors import InputError
from .limits import MAX_FRONTMATTER_VALUES, MAX_NESTING

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass
class _Collection:
    anchor: str | None
    is_mapping: bool
    items: list[object] = field(default_factory=list)
    size: int = 1

    def value(self) -> object:
        if not self.is_mapping:
            return self.items
        return dict(zip(map(str, self.items[::2]), self.items[1::2], strict=True))


def yaml_value(text: str, anchors: dict[str, tuple[object, int]], path: str) -> object:
    """The value that `text` gives a key, or None if it is invalid.

    `anchors` carries each anchored value and its expanded size from one field to the next.
    """
    stack = [_Collection(None, is_mapping=False)]
    try:
        for event in yaml.parse(f"key: {text}\n", _Loader):
            if isinstance(event, yaml.CollectionStartEvent):
                stack.append(_Collection(event.anchor, isinstance(event, yaml.MappingStartEvent)))
                if len(stack) > MAX_NESTING:
                    raise InputError(path, f"frontmatter nests past the limit of {MAX_NESTING}")
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                done = stack.pop()
                anchor, value, size = done.anchor, done.value(), done.size
            elif isinstance(event, yaml.ScalarEvent):
                # A long string counts as many values, or a few aliases of it would fill memory.
                anchor, value, size = event.anchor, event.value, 1 + len(event.value) // 64
            elif isinstance(event, yaml.AliasEvent):
                anchor, (value, size) = None, anchors[event.anchor or ""]
            else:
                continue
            if anchor:
                anchors[anchor] = value, size
            stack[-1].items.append(value)
            stack[-1].size += size
            if stack[-1].size > MAX_FRONTMATTER_VALUES:
                limit = f"the limit of {MAX_FRONTMATTER_VALUES:,} values"
                raise InputError(path, f"frontmatter, with YAML aliases expanded, passes {limit}")
    except (yaml.YAMLError, KeyError, UnicodeError):
        return None
    fields = stack[0].items[0]
    return fields["key"] if isinstance(fields, dict) and list(fields) == ["key"] else None
