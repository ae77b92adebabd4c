"""Errors that users see. A message is a sentence that says what to do."""


class ClaimscopeError(Exception):
    """Base of every error that claimscope raises on purpose."""


class InputError(ClaimscopeError, ValueError):
    """A record, query or option that cannot be used as given."""


class LimitError(InputError):
    """Input past a documented limit."""


class NotFoundError(ClaimscopeError, LookupError):
    """No such patent, claim or index."""


class StoreError(ClaimscopeError):
    """The store is unreachable, locked, full or refuses us."""


class IncompatibleIndexError(ClaimscopeError):
    """The index was built with another format version or other models, or by another program."""


class MissingExtraError(ClaimscopeError, ImportError):
    def __init__(self, need: str, extra: str) -> None:
        super().__init__(
            f'{need} needs the "{extra}" extra. '
            f'In a claimscope clone, run: pip install ".[{extra}]"'
        )
