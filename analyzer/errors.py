"""The one error that users see."""


class InputError(Exception):
    """An input that cannot be used. It prints as one line naming the file and the cause."""

    def __init__(self, path: str, message: str) -> None:
        super().__init__(path, message)
        self.path = path
        self.message = message

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"
