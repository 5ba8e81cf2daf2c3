"""The words of a language, with the author's own in place of some."""

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches

from gdanim.errors import SceneError

BLANK = r"\{\w+\}"
NUMBER = r"[−\d(].*"  # in a blank, as in "degree 9"


class Vocabulary:
    """A new word replaces the old one inside longer phrases too. A name is only ever replaced as a whole."""

    def __init__(self, phrases: Mapping[str, str], renamed: Mapping[str, str], names: Collection[str]) -> None:
        self.phrases, self.renamed, self.names = phrases, renamed, names
        # To take out the label "start" is not to take that word out of a title.
        words = {old: new for old, new in renamed.items() if old not in names and (new or old not in self._wholes)}
        self._words = {_capital(old): _capital(new) for old, new in words.items()} | words
        either = "|".join(map(_as_a_word, sorted(self._words, key=len, reverse=True)))
        self._pattern = re.compile(f"{BLANK}|{either}")

    def say(self, key: str, or_else: str | None = None, **values: object) -> str:
        if or_else is not None and key not in self.phrases:
            return self.name(or_else)
        phrase = self.phrases[key]
        text = phrase.format(**values)
        if not self.renamed or text in self.renamed:
            return self.name(text)
        if self.renamed.get(_bare(phrase)) == "":
            return ""
        return (self._pattern.sub(self._new_word, phrase) if self._words else phrase).format(**values)

    def name(self, name: str) -> str:
        return self.renamed.get(name, name)

    def refuse_unknown(self) -> None:
        for old in self.renamed:
            if old not in self.names and not any(_is_in(old, phrase) for phrase in self.phrases.values()):
                near = get_close_matches(old, sorted({*self._wholes, *self.names}), cutoff=0.4)
                hint = f" Did you mean {' or '.join(map(repr, near))}?" if near else " Copy it from the picture."
                raise SceneError(f"rename: gdanim never writes {old!r}.{hint}")

    @property
    def _wholes(self) -> set[str]:
        return set(map(_bare, self.phrases.values()))

    def _new_word(self, old: re.Match[str]) -> str:
        is_blank = old[0] not in self._words
        return old[0] if is_blank else self._words[old[0]].replace("{", "{{").replace("}", "}}")


def _bare(phrase: str) -> str:
    return re.sub(BLANK, "", phrase).strip()


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def _as_a_word(words: str) -> str:
    """Japanese has no spaces, so only Latin letters mark where a word goes on."""
    return f"(?<![A-Za-z]){re.escape(words)}(?![A-Za-z])"


def _is_in(words: str, phrase: str) -> bool:
    parts = re.split(BLANK, phrase)
    filled = any(map(str.isalpha, _bare(phrase))) and re.fullmatch(NUMBER.join(map(re.escape, parts)), words)
    return bool(filled or any(re.search(_as_a_word(each), part) for part in parts for each in (words, _capital(words))))
