"""Parses JavaScript or TypeScript with tree-sitter, and builds the nearest Python tree.

The tree is for reading, not for running. Every node keeps its place in the source, so a quote is
always of the JavaScript. What Python has no word for becomes a tuple of its parts.
"""

import ast
from typing import TypeVar

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from ..python.parser import Callback, dotted, string

N = TypeVar("N", bound=ast.stmt | ast.expr | ast.ExceptHandler)

_PARSER = Parser(Language(tree_sitter_typescript.language_typescript()))
_IN_PYTHON = {
    **dict.fromkeys(("console.log", "console.info"), "print"),
    **dict.fromkeys(("console.error", "console.warn"), "eprint"),
    **dict.fromkeys(("process.exit", "Deno.exit"), "sys.exit"),
    **dict.fromkeys(("process.env", "Bun.env"), "os.environ"),
    **dict.fromkeys(("process.argv", "Bun.argv", "Deno.args"), "sys.argv"),
    "Deno.env.get": "os.getenv",
    "JSON.parse": "json.loads",
    "JSON.stringify": "json.dumps",
}
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_COMPARISONS = {"==": ast.Eq, "===": ast.Eq, "!=": ast.NotEq, "!==": ast.NotEq}
_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_DECLARED_FUNCTIONS = (
    "function_declaration",
    "generator_function_declaration",
    "method_definition",
)
_WRAPPERS = (
    *("parenthesized_expression", "await_expression", "as_expression", "non_null_expression"),
    *("satisfies_expression", "template_substitution", "computed_property_name"),
)
_SEQUENCES = (
    *("program", "statement_block", "else_clause", "finally_clause", "class_body"),
    *("lexical_declaration", "variable_declaration", "expression_statement", "ERROR"),
)


def parse_javascript(text: str) -> list[ast.stmt]:
    """The statements of a script or a fragment. What does not parse is left out."""
    return _Translation().block(_PARSER.parse(text.encode(errors="replace")).root_node)


class _Translation:
    def __init__(self) -> None:
        self._before: list[ast.stmt] = []
        """The statements found inside the expressions of the current one."""

    def block(self, *nodes: Node | None) -> list[ast.stmt]:
        outer, body = self._before, []
        for node in filter(None, nodes):
            self._before = []
            own = self._statements(node)
            body += [*self._before, *own]
        self._before = outer
        return body

    def _body(self, node: Node, field: str = "body") -> list[ast.stmt]:
        return self.block(node.child_by_field_name(field)) or [_at(node, ast.Pass())]

    def _statements(self, node: Node) -> list[ast.stmt]:
        field = node.child_by_field_name
        if node.type in _SEQUENCES:
            return self.block(*_parts(node))
        match node.type:
            case "import_statement" | "export_statement" if source := field("source"):
                names = [ast.alias(_text(name)) for name in _identifiers(node)]
                return [_at(node, ast.ImportFrom(string(self.value(source)), names, 0))]
            case "export_statement":
                return self.block(field("declaration"), field("value"))
            case "class_declaration":
                name, body = _text(field("name")), self._body(node)
                return [_at(node, _named(ast.ClassDef, name, body))]
            case kind if kind in _DECLARED_FUNCTIONS:
                return [self._function(node, _text(field("name")))]
            case "variable_declarator" | "assignment_expression":
                target, value = field("name") or field("left"), field("value") or field("right")
                return self._assignments(node, target, value) if target and value else []
            case "try_statement":
                return [self._attempt(node)]
            case "switch_statement":
                return [self._case(case) for case in _parts(field("body"))]
        if statement := self._control(node):
            return [_at(node, statement)]
        expression = self.value(node)
        is_spent = isinstance(expression, ast.Name) and not expression.id
        return [] if is_spent else [_at(node, ast.Expr(expression))]

    def _control(self, node: Node) -> ast.stmt | None:
        field, value = node.child_by_field_name, self.value
        match node.type:
            case "if_statement":
                test, otherwise = value(field("condition")), self.block(field("alternative"))
                return ast.If(test, self._body(node, "consequence"), otherwise)
            case "while_statement" | "do_statement" | "for_statement":
                return ast.While(value(field("condition") or node.child(0)), self._body(node), [])
            case "for_in_statement":
                return ast.For(value(field("left")), value(field("right")), self._body(node), [])
            case "return_statement":
                return ast.Return(next(map(value, _parts(node)), None))
            case "throw_statement":
                return ast.Raise(next(map(value, _parts(node)), None))
            case "augmented_assignment_expression":
                return ast.AugAssign(ast.Name(_text(field("left"))), ast.Add(), self._tuple(node))
            case "continue_statement":
                return ast.Continue()
            case "break_statement":
                return ast.Break()
        return None

    def _case(self, node: Node) -> ast.stmt:
        test = self.value(node.child_by_field_name("value") or node.child(0))
        body = self.block(*node.children_by_field_name("body")) or [_at(node, ast.Pass())]
        return _at(node, ast.If(test, body, []))

    def _attempt(self, node: Node) -> ast.stmt:
        clause = node.child_by_field_name("handler")
        handlers = [_at(clause, ast.ExceptHandler(body=self._body(clause)))] if clause else []
        last = self.block(node.child_by_field_name("finalizer"))
        return _at(node, ast.Try(self._body(node), handlers, [], last))

    def _function(self, node: Node, name: str) -> ast.stmt:
        body = self._body(node)
        is_expression = not _text(node.child_by_field_name("body")).startswith("{")
        if is_expression and isinstance(last := body[-1], ast.Expr):
            body[-1] = ast.copy_location(ast.Return(last.value), last)
        return _at(node, _named(ast.FunctionDef, name, body))

    def _assignments(self, node: Node, target: Node, value: Node) -> list[ast.stmt]:
        if value.type in _FUNCTIONS:
            return [self._function(value, _text(target).rpartition(".")[2])]
        given = self.value(value)
        if _text(target) == "process.exitCode":
            return [_at(node, ast.Expr(_call(node, "sys.exit", given)))]
        if target.type == "object_pattern" and dotted(given) == "os.environ":
            return [
                _at(name, ast.Assign([self.value(name)], _variable(name, _text(name))))
                for name in _parts(target)
                if name.type == "shorthand_property_identifier_pattern"
            ]
        if _text(target).startswith("process.env."):
            name = _at(target, ast.Constant(_text(target).rpartition(".")[2]))
            entry = ast.Subscript(_name(target, "os.environ"), name, ast.Store())
            return [_at(node, ast.Assign([_at(target, entry)], given))]
        return [_at(node, ast.Assign([self.value(target)], given))]

    def value(self, node: Node | None, callee: str = "") -> ast.expr:
        """The Python expression for a node. `callee` is the function that it is an argument of."""
        if node is None:
            return ast.Name("", lineno=1, col_offset=0, end_lineno=1, end_col_offset=0)
        if node.type in _WRAPPERS and _parts(node):
            return self.value(_parts(node)[0], callee)
        return _at(node, self._expression(node, callee))

    def _expression(self, node: Node, callee: str) -> ast.expr:
        field, value = node.child_by_field_name, self.value
        match node.type:
            case "member_expression" | "subscript_expression":
                return self._member(node)
            case "call_expression" | "new_expression":
                return self._call(node)
            case "string" | "template_string":
                return self._string(node)
            case "number":
                return ast.Constant(int(text) if (text := _text(node)[:18]).isdecimal() else 0.5)
            case kind if kind in _CONSTANTS:
                return ast.Constant(_CONSTANTS[kind])
            case "array":
                return ast.List([value(part) for part in _parts(node)])
            case "object":
                pairs = [self._pair(part) for part in _parts(node)]
                return ast.Dict([key for key, _ in pairs], [item for _, item in pairs])
            case "spread_element":
                return ast.Starred(self._tuple(node))
            case "unary_expression" if _text(field("operator")) == "!":
                return ast.UnaryOp(ast.Not(), value(field("argument")))
            case "binary_expression":
                return _binary(
                    _text(field("operator")), value(field("left")), value(field("right"))
                )
            case "ternary_expression":
                test, chosen = value(field("condition")), value(field("consequence"))
                return ast.IfExp(test, chosen, value(field("alternative")))
            case kind if kind in _FUNCTIONS:
                self._before.append(_at(node, _named(Callback, callee, self._body(node))))
                return ast.Tuple([])
            case "method_definition":
                self._before.append(self._function(node, _text(field("name"))))
                return ast.Tuple([])
        return self._tuple(node) if node.named_child_count else ast.Name(_text(node))

    def _tuple(self, node: Node) -> ast.expr:
        return _at(node, ast.Tuple([self.value(part) for part in _parts(node)]))

    def _string(self, node: Node) -> ast.expr:
        parts = _parts(node)
        if all(part.type != "template_substitution" for part in parts):
            return ast.Constant(_text(node)[1:-1].replace("\\\\", "\\"))
        return ast.JoinedStr(
            [
                _at(part, ast.FormattedValue(self.value(part), -1))
                if part.type == "template_substitution"
                else _at(part, ast.Constant(_text(part)))
                for part in parts
            ]
        )

    def _pair(self, node: Node) -> tuple[ast.expr | None, ast.expr]:
        """An object's key and value. A key that is not written out is None, as for `**other`."""
        key = node.child_by_field_name("key") or node
        name = _text(key).strip("\"'")
        item = self.value(node.child_by_field_name("value") or node, name)
        is_written = key.type.endswith(("identifier", "string"))
        return _at(key, ast.Constant(name)) if is_written else None, item

    def _member(self, node: Node) -> ast.expr:
        field = node.child_by_field_name
        owner, index = self.value(field("object")), field("index")
        key = self.value(index) if index else None
        name = string(key) if key else _text(field("property"))
        if dotted(owner) == "os.environ" and name:
            return _variable(node, name)
        if key:
            return ast.Subscript(owner, key, ast.Load())
        member = ast.Attribute(owner, name or "")
        return _name(node, _IN_PYTHON[dotted(member)]) if dotted(member) in _IN_PYTHON else member

    def _call(self, node: Node) -> ast.expr:
        field = node.child_by_field_name
        target, arguments = field("function") or field("constructor"), _parts(field("arguments"))
        while target and target.type == "parenthesized_expression":
            target = next(iter(_parts(target)), None)
        if target and target.type in _FUNCTIONS:  # called where it is written
            name = f"function at line {node.start_point[0] + 1}"
            self._before.append(self._function(target, name))
            return _call(node, name)
        method = target and target.child_by_field_name("property")
        if target and method and _text(method) == "catch" and arguments:
            attempt = self.block(target.child_by_field_name("object")) or [_at(node, ast.Pass())]
            handler = _at(method, ast.ExceptHandler(body=self._rejection(arguments[0])), node)
            self._before.append(_at(node, ast.Try(attempt, [handler], [], [])))
            return ast.Name("")
        function = self.value(target)
        return ast.Call(function, [self.value(part, dotted(function)) for part in arguments], [])

    def _rejection(self, node: Node) -> list[ast.stmt]:
        """The body of a promise's `catch`. What it returns is a value, and ends no function."""
        if node.type not in _FUNCTIONS:
            return [_at(node, ast.Expr(_at(node, ast.Call(self.value(node), [], []))))]
        *body, last = self._body(node)
        if isinstance(last, ast.Return | ast.Expr) and not isinstance(last.value, ast.Call | None):
            last = ast.copy_location(ast.Assign([self.value(None)], last.value), last)
        return [*body, last]


def _binary(operator: str, left: ast.expr, right: ast.expr) -> ast.expr:
    if operator in ("&&", "||", "??"):
        return ast.BoolOp(ast.And() if operator == "&&" else ast.Or(), [left, right])
    if operator in _COMPARISONS:
        return ast.Compare(left, [_COMPARISONS[operator]()], [right])
    return ast.BinOp(left, ast.Add(), right)


def _named(kind: type[N], name: str, body: list[ast.stmt]) -> N:
    """A function or class node with this name and body."""
    node = kind.__new__(kind)
    vars(node).update(name=name, body=body, decorator_list=[])
    return node


def _variable(node: Node, name: str) -> ast.expr:
    """A read of the environment, as `os.getenv`: an unset variable raises nothing."""
    return _call(node, "os.getenv", _at(node, ast.Constant(name)))


def _call(node: Node, name: str, *arguments: ast.expr) -> ast.expr:
    return _at(node, ast.Call(_name(node, name), list(arguments), []))


def _name(node: Node, name: str) -> ast.expr:
    return _at(node, ast.Name(name))


def _at(node: Node, made: N, last: Node | None = None) -> N:
    (row, made.col_offset), (end, made.end_col_offset) = node.start_point, (last or node).end_point
    made.lineno, made.end_lineno = row + 1, end + 1
    return made


def _parts(node: Node | None) -> list[Node]:
    children = node.named_children if node else []
    return [part for part in children if part.type not in ("comment", "hash_bang_line")]


def _identifiers(node: Node) -> list[Node]:
    inner = (name for part in _parts(node) for name in _identifiers(part))
    return [node] if node.type == "identifier" else list(inner)


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
