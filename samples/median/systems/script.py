import statistics
import sys


def median(values):
    if not values:
        print("error: no numbers given", file=sys.stderr)
        sys.exit(2)
    return statistics.median(values)


if __name__ == "__main__":
    print(median([float(word) for word in sys.argv[1:]]))
