"""Maps Python's names to the API's."""


def api_name(name: str) -> str:
    """Returns `waitMs` for `wait_ms`, and `from` for `from_`."""
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)
