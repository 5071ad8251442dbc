import re


class Slug:
    SEPARATOR = re.compile(r"[\W_]+", re.ASCII)

    def slugify(self, title):
        words = self.SEPARATOR.split(title)
        return "-".join(word.lower() for word in words if word)
