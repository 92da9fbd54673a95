"""What a sentence can do. `training/GUIDE.md` defines each act."""

KINDS = {
    "waits": ("ask", "approval", "handoff", "offer"),
    "assumes": ("conversation", "editor", "credential", "service", "server", "folder"),
    "drifts": ("varies", "omits", "wording", "place", "branches"),
}
"""One score says whether a sentence waits, and others which way. Doubt of the kind is no loss."""
ACTS = (
    *KINDS,
    *("go-on", "halt", "mode", "mere-guard", "input", "absence", "check"),
    *("scattered", "format", "narrative", "consumed", "scheduled"),
    *("fallback", "guess", "empty-pass", "quiet-exit", "retry", "disclose", "fail", "finish"),
    *("run", "show", "call"),
)
DETAILS = {
    **{kind: (act,) for act, kinds in KINDS.items() for kind in kinds},
    **dict.fromkeys(
        ("if", "missing", "destructive", "dialogue", "attended", "insists"), ("waits",)
    ),
    **dict.fromkeys(("alone", "every", "of-approval", "vague", "declines"), ("go-on", "halt")),
    "json-only": ("format",),
    "hidden": ("fallback", "guess"),
}
"""Each means something only in a sentence that has one of these acts."""
QUESTIONS = ("procedure", "has_output_contract")
"""These are asked of a whole document."""
