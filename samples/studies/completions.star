# The three studies of Kessel and Atkinson, "Promoting open science in test-driven software experiments" (2024):
# pass@1 by model, the same after generated tests, and how many behaviours each model shows.
#
#   srmlab study completions.star --set completions=FOLDER
#
# FOLDER has a folder of MultiPL-E files for each model, under the model's name.

folder = param("completions", file=True)
models = param("models", ["codellama-7b-java", "incoder-6b-java", "qwen-7b-java"])
only = param("only", "*")  # a pattern for the files, such as HumanEval_1?_*
evaluations = param("evaluations", 200)  # candidate tests for each problem

def keep(command, name, **flags):
    "Prints a command's table, and writes it as CSV, as LaTeX and as a chart."
    command(**flags)
    for ending in ["csv", "tex", "svg"]:
        command(output=name + "." + ending, **flags)

step("import")
for model in models:
    files = glob("%s/%s/%s" % (folder, model, only))
    if not files:
        fail("%s has no completions of %s" % (folder, model))
    import_(files, tag={"model": model})

# MultiPL-E has mended some tests between its releases. Those in the last model's files judge every model.
listing = "SELECT abstraction, test FROM tests"
judging = set([(t["abstraction"], t["test"]) for t in sql(listing, src="%s/%s" % (folder, models[-1]))])
problems = set([problem for problem, _ in judging])
step("align")
for t in sql(listing):
    if t["abstraction"] in problems and (t["abstraction"], t["test"]) not in judging:
        remove(abstraction=t["abstraction"], test=t["test"])

step("replicate")
run()
print("1. pass@1 by model")
keep(passk, "1-pass-at-1", k=1, by="model")

# With a count of candidates, unlike a time budget, the machine's speed matters only for calls near the time limit.
step("reproduce")
found = generate(evaluations=evaluations, seed=1)
table(found, columns=["abstraction", "tests", "exposed", "pass_before", "pass_after"], output="2-generated-tests.csv")
print("\n2. pass@1 before and after generated tests")
keep(passk, "2-loss", k=1, by="model", before="not:generated")

# As in the paper, the clusters are those of the benchmark's own tests. Nothing is executed for them.
print("\n3. Clusters for each problem")
keep(stats, "3-clusters", measure="clusters", by="model", tests="not:generated")
most_disputed = abstractions(tests="not:generated")[0]["abstraction"]
matrix(abstraction=most_disputed, tests="not:generated", clusters=True, largest=10, output="3-largest-clusters.md")
report("report.html", details=20)
