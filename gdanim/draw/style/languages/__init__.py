"""Every word of a picture, its alt text and its player: a file for each language, with the keys of `en`."""

from gdanim.draw.style.languages import en, ja

LANGUAGES = {"en": en.WORDS, "ja": ja.WORDS}
