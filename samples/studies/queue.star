# The search for a queue in Kessel and Atkinson, "Code search engines for the next generation" (2024):
# retrieve classes by an interface, run a sheet on each, and go on with those that meet its expectations.
#
#   srmlab study queue.star
#   srmlab study queue.star --set code=jdk,/usr/share/java/guava.jar

code = param("code", ["jdk"], file=True)  # what to search: the word jdk, and jars, Maven repositories or source folders
candidates = param("candidates", 10)

step("define")
define(
    "Queue",
    interface="""Queue {
        enqueue(Object)->boolean
        dequeue()->Object
        peek()->Object
        size()->int
    }""",
    sheets={
        "elements": [
            ["", "create", "Queue"],
            [True, "enqueue", "A1", "?p1"],
            [True, "enqueue", "A1", "?p2"],
            ["?p1", "peek", "A1"],
            [2, "size", "A1"],
            ["?p1", "dequeue", "A1"],
            [1, "size", "A1"],
        ],
    },
    # Values for ?p1 and ?p2. The second pair tells a queue from a sorted collection.
    calls=["elements(1, 2)", "elements(2, 1)"],
)

step("search")
index("corpus", code)
search("corpus", candidates=candidates)
matches(funnel=True)

step("filter")
select(passing=True)
matches()
matches(output="matches.csv")
export("adapters", as_="adapters")
