from itertools import groupby
from unicodedata import normalize


def slugify(title):
    text = filter(str.isascii, normalize("NFKD", title.casefold()))
    runs = groupby(text, str.isalnum)
    return "-".join("".join(run) for is_word, run in runs if is_word)
