"""Parses shell with tree-sitter into simple commands, assignments and expansions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from ..syntax import Assignment, Call, CodeGuard, Expansion, Loop, Place, Redirect, ShellCode
from .mask import mask
from .wrappers import call_of

_PARSER = Parser(Language(tree_sitter_bash.language()))
_LONGEST_QUOTE = 300
# A word holds every `$(...)` nested in it, so whole words could take quadratic room.
_LONGEST_WORD = 2000
_LEAVES = frozenset({"word", "comment", "raw_string", "string_content", "number", "variable_name"})
_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")


def split_commands(text: str) -> list[Call]:
    """The simple commands of some shell text, in order, those inside `$(...)` included."""
    return parse_shell(text).calls


def parse_shell(text: str) -> ShellCode:
    return _Walk(text).run()


def _unquote(word: str) -> str:
    if '"' not in word and "'" not in word:
        return word
    return re.sub(r"""'([^']*)'|"((?:[^"\\]|\\.)*)\"""", r"\1\2", word, flags=re.DOTALL)


class _Visit(NamedTuple):
    node: Node
    place: Place
    call: Call | None = None
    variable: str = ""
    """The variable being assigned."""
    in_test: bool = False
    trailing: tuple[Node, ...] = ()
    """Redirections that the grammar hangs on a whole list, but that belong to its last command."""


class _Walk:
    """Visits the tree in source order with a stack of its own: scripts can nest deeply.

    As in `ast.NodeVisitor`, a node goes to the method named for its type. That returns the visits
    to make next.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.code = ShellCode()

    def run(self) -> ShellCode:
        root = _PARSER.parse(mask(self.text)).root_node
        self.code.parsed = not root.has_error
        stack = [_Visit(root, Place())]
        while stack:
            visit = stack.pop()
            kind = visit.node.type
            if kind in _LEAVES:
                continue
            if visit.trailing and kind not in ("list", "pipeline", "negated_command", "command"):
                visit = visit._replace(place=self._redirected(visit), trailing=())
            stack.extend(reversed(list(getattr(self, f"visit_{kind}", self._descend)(visit))))
        return self.code

    def _source(self, node: Node) -> str:
        return self.text[node.start_byte : min(node.end_byte, node.start_byte + _LONGEST_WORD)]

    def _quote(self, start: int, end: int) -> str:
        return self.text[max(start, end - _LONGEST_QUOTE) : end].strip(" \t\n;")

    def _descend(self, visit: _Visit) -> Iterator[_Visit]:
        for child in visit.node.named_children:
            if child.type not in _LEAVES:
                yield _Visit(child, *visit[1:])

    def _statements(self, nodes: list[Node], place: Place) -> Iterator[_Visit]:
        for index, node in enumerate(nodes):
            if node.is_named and node.type not in _LEAVES:
                detached = index + 1 < len(nodes) and nodes[index + 1].type == "&"
                extent = place.statement if place.captured is not None else node.byte_range
                background = place.background or detached
                yield _Visit(node, place._replace(statement=extent, background=background))

    def visit_program(self, visit: _Visit) -> Iterator[_Visit]:
        return self._statements(visit.node.children, visit.place)

    def visit_list(self, visit: _Visit) -> Iterator[_Visit]:
        parts = [child for child in visit.node.children if child.type != "comment"]
        if len(parts) != 3:
            yield from self._descend(visit)
            return
        (left, operator, right), place = parts, visit.place
        if operator.type == "&&":
            yield _Visit(left, place._replace(tested=True))
        else:
            yield _Visit(left, place._replace(fallback=self._source(right)[:_LONGEST_QUOTE]))
        guards = CodeGuard(self._quote(*left.byte_range), operator.type == "&&").inside(
            place.guards
        )
        yield _Visit(right, place._replace(guards=guards), trailing=visit.trailing)

    def visit_pipeline(self, visit: _Visit) -> Iterator[_Visit]:
        stages = [child for child in visit.node.named_children if child.type != "comment"]
        if not stages:
            return
        # After a here-document the grammar starts a pipeline at the bar.
        fed = visit.place.piped_in or visit.node.children[0].type == "|"
        last = visit.place.piped_to or self._quote(*stages[-1].byte_range)
        for stage in stages[:-1]:
            yield _Visit(stage, visit.place._replace(piped_in=fed, piped_to=last))
            fed = True
        yield _Visit(stages[-1], visit.place._replace(piped_in=fed), trailing=visit.trailing)

    def visit_negated_command(self, visit: _Visit) -> Iterator[_Visit]:
        return self._descend(visit._replace(place=visit.place._replace(tested=True)))

    def visit_redirected_statement(self, visit: _Visit) -> Iterator[_Visit]:
        children = visit.node.named_children
        redirects = [child for child in children if child.type in _REDIRECTS]
        for here in [node for node in redirects if node.type == "heredoc_redirect"]:
            redirects += here.children_by_field_name("redirect")
        if body := visit.node.child_by_field_name("body"):
            yield _Visit(body, visit.place, trailing=tuple(redirects))
        for child in children:
            if child.type in _REDIRECTS:
                yield _Visit(child, visit.place)

    def _redirected(self, visit: _Visit, own: tuple[Node, ...] = ()) -> Place:
        redirects = list(visit.place.redirects[-8:])
        for node in (*own, *visit.trailing):
            targets = node.children_by_field_name("destination")
            if targets:
                operator = self.text[node.start_byte : targets[0].start_byte].strip()
                redirects.append(Redirect(operator, _unquote(self._source(targets[0]))))
            elif node.type != "file_redirect":
                redirects.append(Redirect("<<", ""))
            else:  # `2>&-` and `<&-` close a stream
                redirects.append(Redirect(self._source(node), ""))
        return visit.place._replace(redirects=tuple(redirects))

    def visit_command(self, visit: _Visit) -> Iterator[_Visit]:
        children = visit.node.named_children
        own = tuple(child for child in children if child.type in _REDIRECTS)
        assigned, nodes = {}, []
        for child in children:
            if child.type == "variable_assignment":
                name, _, value = self._source(child).partition("=")
                assigned[name] = _unquote(value)
            elif child.type not in (*_REDIRECTS, "comment") and child.end_byte > child.start_byte:
                nodes.append(child)
        end = visit.node.end_byte
        for redirect in visit.trailing:
            if redirect.type == "file_redirect":
                nodes += redirect.children_by_field_name("destination")[1:]
                end = max(end, redirect.end_byte)
        call = None
        if nodes:
            place = self._redirected(visit, own) if own or visit.trailing else visit.place
            words = [(_unquote(self._source(node)), node.end_byte) for node in nodes]
            call = call_of(visit.node.start_byte, min(end, len(self.text)), place, words, assigned)
            self.code.calls.append(call)
        is_test = call is not None and call.program == "test"
        for child in children:
            if child.type == "variable_assignment":
                yield from self._descend(_Visit(child, visit.place, call))
            elif child.type not in _LEAVES:
                yield _Visit(child, visit.place, call, in_test=is_test)

    def visit_test_command(self, visit: _Visit) -> Iterator[_Visit]:
        start, end = visit.node.byte_range
        found = re.finditer(r"\S+", self.text[start:end])
        words = [(word[0].strip("\"'"), start + word.end()) for word in found]
        if words:
            call = call_of(start, min(end, len(self.text)), visit.place, words, {})
            self.code.calls.append(call)
            yield from self._descend(_Visit(visit.node, visit.place, call, in_test=True))

    def visit_variable_assignment(self, visit: _Visit) -> Iterator[_Visit]:
        name, _, value = self._source(visit.node).partition("=")
        name = name.rstrip("+").partition("[")[0]
        self._assign(visit.node, name, _unquote(value), visit.place)
        return self._descend(_Visit(visit.node, visit.place, variable=name))

    def _assign(self, node: Node, name: str, value: str, place: Place) -> None:
        end = min(node.end_byte, len(self.text))
        self.code.assignments.append(Assignment(node.start_byte, end, place, name, value))

    def visit_declaration_command(self, visit: _Visit) -> Iterator[_Visit]:
        if visit.node.children[0].type != "export":
            for child in visit.node.named_children:
                if child.type == "variable_name":
                    self._assign(child, self._source(child), "", visit.place)
        return self._descend(visit)

    def visit_command_substitution(self, visit: _Visit) -> Iterator[_Visit]:
        # Only an assignment passes on the exit status of the command inside it.
        outer, passes = visit.place, bool(visit.variable)
        place = outer._replace(
            redirects=(),
            piped_to="",
            captured=visit.variable,
            tested=visit.in_test or (passes and outer.tested),
            fallback=outer.fallback if passes else "",
        )
        return self._statements(visit.node.children, place)

    def visit_expansion(self, visit: _Visit) -> Iterator[_Visit]:
        start, end = visit.node.byte_range
        head = self.text[start : min(end, start + _LONGEST_QUOTE)]
        if match := re.match(r"(\s*)\$\{?[#!]?(\w+|[?@*])(?:\[[^\]]*\])?(:?[-=?+])?", head):
            operator = (match[3] or "") if visit.node.type == "expansion" else ""
            extent = (start + len(match[1]), min(end, len(self.text)))
            self.code.expansions.append(
                Expansion(*extent, visit.place, match[2], operator, visit.call, visit.in_test)
            )
        return self._descend(visit)

    def visit_if_statement(self, visit: _Visit) -> Iterator[_Visit]:
        """Visits an `if` or `elif`, or a `while` or `until` loop."""
        children, place = visit.node.children, visit.place
        kinds = [child.type for child in children]
        split = next((i for i, kind in enumerate(kinds) if kind in ("then", "do_group")), 0)
        if not split:
            yield from self._descend(visit)
            return
        test = self._quote(children[0].end_byte, children[split].start_byte)
        if kinds[split] == "do_group":
            place = place._replace(loop=Loop(visit.node.start_byte, f"{kinds[0]} {test}"))
        yield from self._statements(children[1:split], place._replace(tested=True))
        rest = [child for child in children if child.type in ("elif_clause", "else_clause")]
        body = children[split : kinds.index(rest[0].type) if rest else None]
        for nodes, holds in ((body, kinds[0] != "until"), (rest, False)):
            guards = CodeGuard(test, holds).inside(place.guards)
            yield from self._statements(nodes, place._replace(guards=guards))

    def visit_for_statement(self, visit: _Visit) -> Iterator[_Visit]:
        node, place = visit.node, visit.place
        body = node.child_by_field_name("body")
        end = body.start_byte if body else min(node.end_byte, len(self.text))
        head = self.text[node.start_byte : min(end, node.start_byte + _LONGEST_QUOTE)]
        if variable := node.child_by_field_name("variable"):
            self._assign(variable, self._source(variable), "", place)
        if head.startswith("select"):
            words = [("select", node.start_byte + len("select"))]
            self.code.calls.append(call_of(node.start_byte, end, place, words, {}))
        looped = place._replace(loop=Loop(node.start_byte, head.strip(" \t\n;")))
        for child in node.named_children:
            yield _Visit(child, looped if child == body else place)

    def visit_case_statement(self, visit: _Visit) -> Iterator[_Visit]:
        subject = ""
        for child in visit.node.named_children:
            if child.type != "case_item":
                subject = subject or self._quote(*child.byte_range)
                yield _Visit(child, visit.place, in_test=True)
                continue
            patterns = child.children_by_field_name("value")
            text = f"{subject} is {'|'.join(map(self._source, patterns))}"
            guards = CodeGuard(text[:_LONGEST_QUOTE], True).inside(visit.place.guards)
            yield from self._statements(child.children, visit.place._replace(guards=guards))

    def visit_function_definition(self, visit: _Visit) -> Iterator[_Visit]:
        name = visit.node.child_by_field_name("name")
        return self._descend(_Visit(visit.node, Place(function=self._source(name) if name else "")))

    visit_compound_statement = visit_subshell = visit_do_group = visit_else_clause = visit_program
    visit_elif_clause = visit_while_statement = visit_if_statement
    visit_c_style_for_statement = visit_for_statement
    visit_process_substitution = visit_command_substitution
    visit_simple_expansion = visit_expansion
