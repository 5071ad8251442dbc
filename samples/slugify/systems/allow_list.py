from string import ascii_lowercase, digits

ALLOWED = set(ascii_lowercase + digits)


def slugify(title):
    kept = (c if c in ALLOWED else " " for c in title.lower())
    return "-".join("".join(kept).split())
