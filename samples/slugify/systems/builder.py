import unicodedata


class Slugifier:
    def slugify(self, title: str) -> str:
        slug, gap = "", False
        for c in unicodedata.normalize("NFKD", title.casefold()):
            if c.isascii() and c.isalnum():
                slug += "-" + c if gap and slug else c
                gap = False
            elif not unicodedata.combining(c):
                gap = True
        return slug
