"""Tables that give each listed word a one-character class."""

from importlib.resources import files


def read_word_classes(name: str) -> dict[str, str]:
    """A line of the file holds a class and then its words. "#" opens a comment."""
    lines = (files(__package__) / name).read_text("utf-8").splitlines()
    return {word: line[0] for line in lines if line[:1] != "#" for word in line.split()[1:]}
