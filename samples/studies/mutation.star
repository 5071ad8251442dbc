# The study of van der Geest, "Using local LLMs in constrained environments for increasing mutation score" (2024):
# the mutation score of written tests, against that of written and generated ones, in repeated runs.
#
#   srmlab study mutation.star
#   srmlab study mutation.star --set model=NAME --endpoint URL
#
# Without a model, the tests come from the search. With --set published=FILE, the paper's own scores are tested too.

subjects = param("subjects", [], file=True)  # study folders, in place of the two below
model = param("model", None)
repeats = param("repeats", 6)
evaluations = param("evaluations", 20)
published = param("published", None, file=True)  # with the columns model, class, baseline and combined

def scores():
    return {row["abstraction"]: row["score"] for row in mutants(by="abstraction")}

step("subjects")
if subjects:
    import_(subjects)
else:
    define("triangle", calls=["triangle(3, 4, 5) -> 'scalene'", "triangle(2, 2, 2) -> 'equilateral'"], systems={"triangle.py": """
def triangle(a, b, c):
    a, b, c = sorted([a, b, c])
    if a <= 0 or a + b <= c:
        return "none"
    if a == c:
        return "equilateral"
    return "isosceles" if a == b or b == c else "scalene"
"""})
    define("days", calls=["days(2023, 1) -> 31", "days(2023, 2) -> 28"], systems={"days.py": """
def days(year, month):
    if month == 2:
        return 29 if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0) else 28
    return 30 if month in (4, 6, 9, 11) else 31
"""})
run()
select(passing=True, sample=1)  # one system of each abstraction is mutated

step("baseline")
mutate()
baseline = scores()

# Each repeat starts from the baseline, and not from the repeat before it.
rows = []
for repeat in range(1, repeats + 1):
    step("repeat %d" % repeat, after="baseline")
    if model:
        generate(strategy="llm", model=model, repeats=1, seed=repeat)
    else:
        generate(evaluations=evaluations, seed=repeat)
    for name, score in scores().items():
        rows.append({"abstraction": name, "repeat": repeat, "baseline": baseline[name], "combined": score})

# Welch's test, and the chance that the combined score is the larger.
table(rows, output="scores.csv")
compare("scores.csv", a="baseline", b="combined", by="abstraction")
for name in ["welch.csv", "scores.svg"]:
    compare("scores.csv", a="baseline", b="combined", by="abstraction", output=name)
if published:
    compare(published, a="baseline", b="combined", by=["model", "class"], output="published.csv")
