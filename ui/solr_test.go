package ui_test

import "testing"

func TestSolrJSONMayHaveCommentsAndAFence(t *testing.T) {
	t.Parallel()
	l := labWithCube(t)
	l.write("a.json", "// from the index\n"+`{"response": {"docs": [`+"\n# the first\n"+`{"id": 1, "content": "// kept\nclass A {}"}]}}`,
		"b.txt", "```json\r\n"+`{"responseHeader": {}, "response": {"docs": [{"id": 2, "content": "class B {}"}]}}`+"\r\n```\r\n")
	l.run("attach", "c.srh", "a.json")
	l.run("import", "c.srh", "b.txt")
	l.wantRows("c.srh", "SELECT source FROM systems ORDER BY system", "// kept\nclass A {}", "class B {}")
}
