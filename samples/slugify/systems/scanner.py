from string import punctuation
from unicodedata import combining, normalize


def slugify(title):
    text = normalize("NFKD", title.casefold())
    text = "".join(c for c in text if not combining(c))
    words, i = [], 0
    while i < len(text):
        start = i
        while i < len(text) and text[i].isalnum():
            i += 1
        if i > start:
            words.append(text[start:i])
        while i < len(text) and text[i] in punctuation + " ":
            i += 1
    return "-".join(words)
