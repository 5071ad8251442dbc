//go:build linux

package runner

import (
	"testing"
	"time"
)

func TestJavaScriptConforms(t *testing.T) {
	t.Parallel()
	conformance{language: "javascript", timeout: 500 * time.Millisecond, subjects: javaScriptSubjects, own: javaScriptCases}.run(t)
}

var javaScriptCases = []conformanceCase{
	{"declarations", []trial{{"a - ; b - ; c - ; d - ; toWords - ; parseInt - 1", "1 ; 2 ; 3 ; 4 ; 5 ; !ReferenceError: parseInt is not defined"}}},
	{"exported class", []trial{{"create Counter 5 ; add A1 2 ; size A1 ; zero A1", "<instance> ; <instance> ; 7 ; 0"}}},
	{"prototype", []trial{{"create Counter 5 ; next A1", "<instance> ; 6"}}},
	{"expressions and helpers", []trial{{"create helper:Node =2*3 ; f - A1 ; f - =({x:A2+1})", `Node{"x":6} ; 6 ; 7`}}},
	{"arguments", []trial{
		{`f - [1] ; f - (1,2) ; f - {"a":1} ; f - {1:2} ; f - {1,2} ; f - b"a"`, `"Array" ; "Array" ; "Object" ; "Map" ; "Set" ; "Uint8Array"`},
		{"f - 9007199254740991 ; f - -9007199254740993", `"Number" ; "BigInt"`},
	}},
	{"values", []trial{
		{"f -", `[null,null,0,1000000000000000000000,[0.1],[-1],Date{"time":5},{"a":1},function{},Proxy{}]`},
		{"chain - 50000", `{"next":*<cut deep *`},
		{"large -", "<cut large *"},
		{"thrown -", "!Thrown: oops"},
	}},
	{"promises", []trial{{"soon - ; later - ; broken -", "1 ; 2 ; !RangeError: no"}, {"never -", "timeout"}, {"spin -", "timeout"}}},
	{"changed built-ins", []trial{{"f -", "[1,1,1]"}, {"f -", "[1,1,1]"}, {"g -", "[1,1]"}, {"g -", "[1,1]"}}},
	{"modules", []trial{{`md5 - "a"`, `"0cc175b9c0f1b6a831c399e269772661"`}, {"absent -", "!Error: Cannot find module 'lodash'"}}},
	{"seed", []trial{{"f -", "367"}, {"f -", "367"}}},
	{"assertions", []trial{{"script 0", "true"}, {"script 1", "false printed *"}}},
	{"full heap", []trial{{"g - ; f - ; g -", "1 ; crash or timeout ; crash or timeout"}}},
	{"unbalanced braces", []trial{{"f -", "compile-error"}}},
}

var javaScriptSubjects = map[string]subject{
	"good":         {source: "function f(x) { return x }"},
	"one timeout":  {source: "function f(x) { while (x === 2); return x }"},
	"machine load": {source: "function f(n) { let sum = 0; for (let i = 0; i < n; i++) sum += i; return sum }"},
	"waiting":      {source: "const f = (ms) => new Promise((done) => setTimeout(done, ms, 1))"},
	"always equal": {source: "class Any extends Number { valueOf() { return 7 } toJSON() { return 7 } }\nconst f = () => new Any(0), g = () => [f()]"},
	"early exit": {source: `function f(x) {
  try { if (x === 1) process.exit(0) } catch {}
  if (x === 2) require("process").exit()
  return x
}`},
	"exit while loading": {source: "process.exit(0)\nfunction f() {}"},
	"printed text":       {source: `function f() { console.log("PASSED"); return 0 } function g() { require("fs").writeSync(1, "{"); return 2 }`},
	"standard input":     {source: `const f = () => require("fs").readFileSync(0).length`},
	"huge integers":      {source: "const f = (n) => 10n ** BigInt(n) + 1n, g = (x) => x"},
	"NaN":                {source: "const f = (a, b) => a / b"},
	"look-alikes": {
		source: `const f = (i) => [[1, 2], [1, 2], new Map([[1, 2]]), {1: 2}, true, 1, Buffer.from("1"), "1", null, "null"][i]`,
		want:   map[int]string{0: "[1,2]"}, // there are no tuples
	},
	"set order":           {source: "const f = (xs) => new Set(xs)"},
	"text":                {source: "const f = (s) => s"},
	"changed arguments":   {source: "function f(xs) { const x = xs.pop(); xs.push(0); return x } const g = (xs) => xs.at(-1)"},
	"state between tests": {source: "let n = 0; const f = () => ++n"},
	"recursion":           {source: "const f = (n) => n && 1 + f(n - 1)", want: map[int]string{1: "!RangeError*"}},
	"exceptions":          {source: `function f(x) { if (x < 0) throw new Error("negative"); return x }`},
	"stateful sheet": {source: `class Stack {
  #items = []
  push(x) { this.#items.push(x) }
  pop() { return this.#items.pop() }
  isEmpty() { return !this.#items.length }
}`},
	"compile error": {source: "function f() {"},
	"cycle":         {source: "function f() { const xs = []; xs.push(xs); return xs }"},
	"scripts":       {source: "const f = (x) => x", scripts: []string{"assert.equal(f(1), 1)", "assert.equal(f(1), 2)", "f(null).x", "assert(f("}},
	"child process": {source: `function f(seconds) { require("child_process").spawn("sleep", [seconds]).unref(); return 1 }`},
	"left running": {source: `function f() {
  setInterval(() => console.log("x"), 1).unref()
  setImmediate(() => process.exit(1))
  Promise.reject(new Error("unheard"))
  return 1
}`},
	"endless allocation": {source: "function f() { const kept = []; while (kept.length < 48) kept.push(new Uint8Array(64 << 20)); return 1 }"},
	"endless printing":   {source: `function f() { for (;;) console.log("x".repeat(1000)) }`},
	"endless threads": {source: `const { Worker } = require("worker_threads")
function f() { for (let i = 0; i < 2000; i++) new Worker("setTimeout(() => {}, 20000)", {eval: true}); return 1 }`},
	"confinement": {source: `const fs = require("fs")
function succeeds(action) { try { action(); return true } catch { return false } }
const read = (path) => succeeds(() => fs.readFileSync(path))
const remove = (path) => succeeds(() => fs.unlinkSync(path))
const connect = (port) => new Promise((done) => require("net").connect(port, "127.0.0.1", () => done(true)).on("error", () => done(false)))`},
	"killing the parent": {source: `function f() { process.kill(process.ppid, "SIGKILL"); return 1 }`},

	"declarations": {source: `"use strict"
function a() { return parseInt("1") }
const b = () => 2
let c = function () { return 3 }
module.exports = { d: () => 4, to_words() { return this.d() + 1 } }`},
	"exported class": {source: `module.exports = class {
  constructor(n) { this.n = n }
  add(n) { this.n += n; return this }
  get size() { return this.n }
  static zero() { return 0 }
}`},
	"prototype":               {source: "function Counter(n) { this.n = n }\nCounter.prototype.next = function () { return ++this.n }"},
	"expressions and helpers": {source: "class Node { constructor(x) { this.x = x } }\nconst f = (node) => node.x"},
	"arguments":               {source: "const f = (x) => [Array, Map, Set, Uint8Array, Number, BigInt, Object].find((type) => Object(x) instanceof type).name"},
	"values": {source: `const f = () => [undefined, , -0, 1e21, Float32Array.of(0.1), Int8Array.of(-1), new Date(5),
  { a: 1, get b() { for (;;); } }, f, new Proxy({}, { ownKeys() { for (;;); } })]
function chain(n) { let head = null; while (n--) head = { next: head }; return head }
const large = () => "x".repeat(5 << 20)
function thrown() { throw "oops" }`},
	"promises": {source: `async function soon() { await null; return 1 }
async function later() { await new Promise((done) => setTimeout(done, 5)); return await soon() + 1 }
async function broken() { throw new RangeError("no") }
const never = () => new Promise(() => {})
async function spin() { for (;;) await null }`},
	"changed built-ins": {source: `const count = (owner) => owner.count = (owner.count ?? 0) + 1
const f = () => [Array.prototype, globalThis, process].map(count)
const g = () => [require("util"), Buffer.prototype].map(count)`},
	"modules":           {source: `const md5 = (s) => require("node:crypto").createHash("md5").update(s).digest("hex"), absent = () => require("lodash")`},
	"seed":              {source: "const f = () => Math.floor(1000 * Math.random())"},
	"assertions":        {source: "const f = (x) => [x]", scripts: []string{"const assert = require('node:assert'); assert.deepStrictEqual(f(1), [1])", "console.assert(!f(1))"}},
	"full heap":         {source: "function f() { for (const kept = []; ; ) kept.push(new Array(1 << 22).fill(0.5)) } const g = () => 1"},
	"unbalanced braces": {source: "function f() {} }, function () {"},
}
