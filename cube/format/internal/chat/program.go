package chat

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"srmlab/cube/format/internal/mask"
	"srmlab/cube/lazy"
)

var (
	javaHeader    = lazy.Regexp(`(?m)^[ \t]*(?:package|import)\s[^;]*;\s*?\n?`)
	javaClassHead = lazy.Regexp(`(?:public\s+)?(?:final\s+)?\bclass\s+(\w+)[^{]*\{`)
	goPackageLine = lazy.Regexp(`(?m)^package +\w+`)
	goImportGroup = lazy.Regexp(`(?m)^import\s*(?:\([^)]*\)|[^\n]*)`)
	goImportSpec  = lazy.Regexp(`(?:([\w.]+) +)?"([^"]+)"`)
)

// takeOut removes the matches of a pattern that are in no string or comment.
func takeOut(language, code string, pattern *regexp.Regexp) (rest string, taken []string) {
	from := 0
	for _, at := range pattern.FindAllStringIndex(mask.Code(language, code), -1) {
		rest, taken, from = rest+code[from:at[0]], append(taken, code[at[0]:at[1]]), at[1]
	}
	return rest + code[from:], taken
}

// javaProgram puts the reply's methods in the prompt's class, under the imports of both.
func javaProgram(preamble, code string, at int) string {
	inClass := false
	masked := mask.Code("java", code)
	want := javaClassHead().FindStringSubmatch(mask.Code("java", preamble))
	for _, head := range javaClassHead().FindAllStringSubmatchIndex(masked, -1) {
		end := mask.ClosingBracket(masked, head[1]-1)
		line, _, _ := strings.Cut(masked[at:], "(")
		if inClass = head[0] < at+len(line) && (end < 0 || end > at); !inClass {
			continue
		}
		if name := code[head[2]:head[3]]; want != nil {
			code = code[:head[0]] + "class " + code[head[2]:]
			code = renamed("java", code, name, want[1])
		}
		break
	}
	opening, promptHeader := takeOut("java", preamble, javaHeader())
	code, replyHeader := takeOut("java", code, javaHeader())
	var imports []string
	for _, line := range slices.Concat(promptHeader, replyHeader) {
		if line = strings.TrimSpace(line) + "\n"; strings.HasPrefix(line, "import") && !slices.Contains(imports, line) {
			imports = append(imports, line)
		}
	}
	if !inClass {
		code = opening + code
	}
	if mask.OpenBraces(mask.Code("java", code)) == 1 {
		code += "\n}\n"
	}
	return strings.Join(imports, "") + code
}

func renamed(language, code, from, to string) string {
	places := regexp.MustCompile(`\b`+from+`\b`).FindAllStringIndex(mask.Code(language, code), -1)
	for _, at := range slices.Backward(places) {
		code = code[:at[0]] + to + code[at[1]:]
	}
	return code
}

// goProgram puts the reply in the prompt's package. It keeps only the imports
// that are used once main has gone, since Go refuses any other.
func goProgram(preamble, code string) string {
	preamble, clause := takeOut("go", preamble, goPackageLine())
	code, _ = takeOut("go", code, goPackageLine())
	preamble, promptImports := takeOut("go", preamble, goImportGroup())
	code, replyImports := takeOut("go", code, goImportGroup())
	code = withoutMain("go", notRedeclared("go", preamble, code)+code)
	masked := mask.Code("go", code)
	header := append(clause, "package subject")[0] + "\n\n"
	seen := map[string]bool{}
	for _, spec := range goImportSpec().FindAllStringSubmatch(strings.Join(slices.Concat(replyImports, promptImports), "\n"), -1) {
		name, alias := path.Base(strings.TrimSuffix(spec[2], "/v2")), ""
		if spec[1] != "" && spec[1] != "import" {
			name, alias = spec[1], spec[1]+" "
		}
		if name == "." || !seen[name] && strings.Contains(masked, name+".") {
			header += "import " + alias + `"` + spec[2] + "\"\n"
		}
		seen[name] = true
	}
	return header + code
}
