import re
import unicodedata


def slugify(title):
    text = unicodedata.normalize("NFKD", title.casefold())
    text = text.encode("ascii", "ignore").decode()
    slug = re.sub(r"[^a-z0-9]+", "-", text)
    if slug[0] == "-":
        slug = slug[1:]
    if slug[-1] == "-":
        slug = slug[:-1]
    return slug
