import re
import unicodedata


def slugify(title):
    text = unicodedata.normalize("NFKD", unicode(title))
    text = text.encode("ascii", "ignore").lower()
    return re.sub(ur"[^a-z0-9]+", u"-", text).strip(u"-")
