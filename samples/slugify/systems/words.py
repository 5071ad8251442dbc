import re
from unicodedata import combining, normalize


def slugify(title):
    letters = normalize("NFKD", title.casefold())
    plain = "".join(c for c in letters if not combining(c))
    return "-".join(re.findall(r"[a-z0-9]+", plain))
