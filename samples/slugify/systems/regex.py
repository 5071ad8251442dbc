import re
import unicodedata


def slugify(title):
    text = unicodedata.normalize("NFKD", title.casefold())
    text = text.encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", text).strip("-")
