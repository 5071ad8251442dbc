import random
import re
import unicodedata


def slugify(title):
    text = unicodedata.normalize("NFKD", title.casefold())
    text = text.encode("ascii", "ignore").decode()
    slug = "-".join(re.findall(r"[a-z0-9]+", text))
    return slug or f"post-{random.randrange(1000, 10000)}"
