from tests.both_stores import location, new_location, opened, store  # noqa: F401
