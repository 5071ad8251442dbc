//go:build linux

package runner

import (
	"testing"
	"time"
)

func TestGoConforms(t *testing.T) {
	t.Parallel()
	conformance{language: "go", timeout: 500 * time.Millisecond, subjects: goSubjects, own: goCases}.run(t)
}

var goCases = []conformanceCase{
	{"benchmark prompt", []trial{{"add - 1 2", "3"}}},
	{"type error", []trial{{"f -", "compile-error"}}},
	{"outside import", []trial{{"f -", "compile-error"}}},
	{"build constraint", []trial{{"f -", "null"}}},
	{"panic while loading", []trial{{"f - ; f -", "!panic: early* ; !panic: early"}}},
	{"loop while loading", []trial{{"f -", "timeout"}}},
	{"results", []trial{{"divide - 7 2 ; divide - 1 0 ; check - 1 ; check - 0", "(3,1) ; !error: by zero ; null ; !refusal: no"}}},
	{"panics", []trial{
		{"index - 5 ; index - 0", "!runtime.Error: index out of range* ; 1"},
		{"index - 0 ; deadlock -", "1 ; crash"}, {"elsewhere -", "crash"},
	}},
	{"constructors", []trial{
		{"create Queue 1 ; offer A1 4 ; offer A1 5", "<instance> ; true ; false"},
		{"create helper:point 1 2 ; sum A1 ; create Queue", `point{"x":1,"y":2} ; 3 ; !mismatch: NewQueue takes 1 arguments, not 0`},
	}},
	{"generics", []trial{{`create Box ; put A1 "a" ; get A1`, `<instance> ; null ; "a"`}, {"larger - 1 2 ; show - 1", "2 ; !undefined*"}}},
	{"arguments", []trial{
		{`kinds - 1 1.5 "a" [1] {"a":1} {1:2} null`, `"int float64 string []interface {} map[string]interface {} map[interface {}]interface {} <nil> "`},
		{`typed - 1 "é" (1,2) {"X":3} {4}`, `(1.0,"é",[1,2],point{"x":3},{4})`},
		{"small - 127 ; small - 128 ; small - 1.5 ; small - A1", "127 ; !mismatch* ; !mismatch* ; 127"},
	}},
	{"values", []trial{
		{"f -", `[[],{},null,0.1,18446744073709551615,complex(1.0,2.0),"\udcff",function{}]`},
		{"chain - 50000", `node{"next":*<cut deep *`}, {"ring -", `node{"next":<cycle 1>}`}, {"large -", "<cut large *"},
	}},
	{"seed", []trial{{"f -", "81"}, {"f -", "81"}}},
	{"mistyped script", []trial{{"script 0", "compile-error"}, {"script 1", "true"}}},
}

var goSubjects = map[string]subject{
	"good":         {source: "package p\nfunc f(x int) int { return x }"},
	"one timeout":  {source: "func f(x int) int { for x == 2 {}; return x }"},
	"machine load": {source: "func f(n int) (sum int) { for i := 0; i < n; i++ { sum += i }; return }"},
	"waiting":      {source: `import "time"; func f(ms time.Duration) int { time.Sleep(ms * time.Millisecond); return 1 }`},
	"always equal": {source: `type Any int
func (Any) Equal(interface{}) bool { return true }
func (Any) String() string { return "7" }
func f() Any { return 0 }
func g() []Any { return []Any{0} }`},
	"early exit":         {source: `import ("os"; "syscall"); func f(x int) int { if x == 1 { os.Exit(0) }; if x == 2 { syscall.Exit(0) }; return x }`},
	"exit while loading": {source: `import "os"; func init() { os.Exit(0) }; func f() {}`},
	"printed text": {source: `import ("fmt"; "syscall")
func f() int { fmt.Println("PASSED"); return 0 }
func g() int { syscall.Write(1, []byte("{")); return 2 }`},
	"standard input": {source: `import ("io"; "os"); func f() (int, error) { data, err := io.ReadAll(os.Stdin); return len(data), err }`},
	"huge integers": {source: `import "math/big"
func f(n *big.Int) *big.Int { x := new(big.Int).Exp(big.NewInt(10), n, nil); return x.Add(x, big.NewInt(1)) }
func g(x int64) int64 { return x }`},
	"NaN": {source: "func f(a, b float64) float64 { return a / b }"},
	"look-alikes": {
		source: `func f(i int) any { return []any{[2]int{1, 2}, []int{1, 2}, map[int]int{1: 2}, map[string]int{"1": 2}, true, 1, []byte("1"), "1", nil, "null"}[i] }`,
		want:   map[int]string{0: "[1,2]"}, // only several results are a tuple
	},
	"set order":           {source: "func f(xs []string) map[string]struct{} { set := map[string]struct{}{}; for _, x := range xs { set[x] = struct{}{} }; return set }"},
	"text":                {source: "func f(s string) string { return s }"},
	"changed arguments":   {source: "func f(xs []int) int { x := g(xs); xs[len(xs)-1] = 0; return x }; func g(xs []int) int { return xs[len(xs)-1] }"},
	"state between tests": {source: "var n = 0; func f() int { n++; return n }"},
	"recursion":           {source: "func f(n int) int { if n == 0 { return 0 }; return 1 + f(n-1) }", want: map[int]string{1: "crash"}},
	"exceptions":          {source: `func f(x int) int { if x < 0 { panic("negative") }; return x }`},
	"stateful sheet": {source: `type Stack []int
func (s *Stack) Push(x int) { *s = append(*s, x) }
func (s *Stack) pop() int { x := (*s)[len(*s)-1]; *s = (*s)[:len(*s)-1]; return x }
func (s Stack) IsEmpty() bool { return len(s) == 0 }`},
	"compile error": {source: "package p\nfunc f() {"},
	"cycle":         {source: "func f() []any { xs := []any{nil}; xs[0] = xs; return xs }"},
	"scripts":       {source: "func f(x int) int { return x + 0 }", scripts: []string{`fmt.Sprint(f(1)) == "1"`, "f(1) == 2", "1/f(0) == 1", "f("}},
	"child process": {source: `import "os/exec"; func f(seconds string) (int, error) { return 1, exec.Command("sleep", seconds).Start() }`},
	"left running": {source: `import ("fmt"; "time")
func f() int { go func() { for i := 0; i < 20000; i++ { fmt.Println("x"); time.Sleep(time.Millisecond) } }(); return 1 }`},
	"endless allocation": {source: "var kept [][]byte; func f() int { for len(kept) < 48 { kept = append(kept, make([]byte, 64<<20)) }; return 1 }"},
	"endless printing":   {source: `import ("fmt"; "strings"); func f() { for { fmt.Println(strings.Repeat("x", 1000)) } }`},
	"endless threads": {source: `import ("runtime"; "time")
func f() int { for i := 0; i < 2000; i++ { go func() { runtime.LockOSThread(); time.Sleep(20 * time.Second) }(); runtime.Gosched() }; return 1 }`},
	"confinement": {source: `import ("os"; "syscall")
func read(path string) bool { _, err := os.ReadFile(path); return err == nil }
func remove(path string) bool { return os.Remove(path) == nil }
func connect(port int) bool {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	return err == nil && syscall.Connect(socket, &syscall.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}}) == nil
}`},
	"killing the parent": {source: `import "syscall"; func f() (int, error) { return 1, syscall.Kill(syscall.Getppid(), syscall.SIGKILL) }`},

	"benchmark prompt":    {source: "package add_test\nimport (\n\t\"testing\"\n\t\"fmt\"\n)\nfunc add(x, y int) int { return x + y }\nfunc main() { panic(0) }"},
	"type error":          {source: `func f() int { return "one" }`},
	"outside import":      {source: `import _ "example.com/absent"; func f() {}`},
	"build constraint":    {source: "//go:build ignore\n\npackage p\nfunc f() {}"},
	"panic while loading": {source: `var n = f(); func f() int { panic("early") }`},
	"loop while loading":  {source: "func init() { for {} }; func f() {}"},
	"results": {source: `import "errors"
var errZero = errors.New("by zero")
type refusal struct{}
func (refusal) Error() string { return "no" }
func divide(a, b int) (int, int, error) { if b == 0 { return 0, 0, errZero }; return a / b, a % b, nil }
func check(n int) error { if n == 0 { return refusal{} }; return nil }`},
	"panics": {source: `func index(i int) int { return []int{1}[i] }
func deadlock() { <-make(chan int) }
func elsewhere() { go panic("lost"); select {} }`},
	"constructors": {source: `type Queue interface{ offer(int) bool }
type bounded struct{ room int }
func NewQueue(room int) Queue { return &bounded{room} }
func (b *bounded) offer(int) bool { b.room--; return b.room >= 0 }
type point struct{ x, y int }
func (p point) sum() int { return p.x + p.y }`},
	"generics": {source: `type Box[T any] struct{ x T }
func NewBox[T any]() Box[T] { return Box[T]{} }
func (b *Box[T]) Put(x T) { b.x = x }
func (b Box[T]) get() T { return b.x }
func larger[T int | float64](a, b T) T { if a > b { return a }; return b }
func show[T interface{ String() string }](x T) string { return x.String() }`},
	"arguments": {source: `import "fmt"
type point struct{ x int }
func kinds(xs ...interface{}) (s string) { for _, x := range xs { s += fmt.Sprintf("%T ", x) }; return }
func typed(x float32, r rune, a [2]int, p *point, s map[int]struct{}) (float32, rune, [2]int, *point, map[int]struct{}) { return x, r, a, p, s }
func small(x int8) int { return int(x) }`},
	"values": {source: `import "strings"
type node struct{ next *node }
func f() []any { return []any{[]int(nil), map[int]int(nil), (*node)(nil), float32(0.1), ^uint64(0), 1 + 2i, "\xff", large} }
func chain(n int) (head *node) { for ; n > 0; n-- { head = &node{head} }; return }
func ring() *node { n := &node{}; n.next = n; return n }
func large() string { return strings.Repeat("x", 5<<20) }`},
	"seed":            {source: `import "math/rand"; func f() int { return rand.Intn(100) }`},
	"mistyped script": {source: "func f() int { return 1 }", scripts: []string{`f() == "1"`, "f() == 1"}},
}
