import string
import unicodedata


class Slug:
    SPACES = str.maketrans(dict.fromkeys(string.punctuation, " "))

    def slugify(self, title):
        text = unicodedata.normalize("NFKD", title).casefold()
        text = text.encode("ascii", "ignore").decode()
        return "-".join(text.translate(self.SPACES).split())
