//go:build linux

package runner

import (
	"testing"
	"time"
)

func TestJavaConforms(t *testing.T) {
	t.Parallel()
	conformance{language: "java", timeout: time.Second, subjects: javaSubjects, own: javaCases}.run(t)
}

// javaClass is a source in the shape of MultiPL-E's.
func javaClass(members string) string {
	return "import java.util.*;\nimport java.io.*;\nimport java.math.*;\nimport org.javatuples.*;\nclass Problem {\n" + members + "\n}"
}

var javaCases = []conformanceCase{
	{"parameter types", []trial{
		{`all - [1,2] [[1.5]] {"a":[1]} (1,"b") null "c" b"hi" "RED"`, `"[1, 2] [1.5] {a=[1]} [1, b] Optional.empty c 2 RED"`},
		{"boxes - [1] [1] [1]", `["Long","Float","Integer"]`},
		{"small - 2.0 ; small - 2.5 ; small - 3000000000 ; small - null", "2 ; !*: small: this float does not fit int ; !*does not fit int ; !*does not fit int"},
		{"small - 1 2 ; absent -", "!*NoSuchMethodException: Problem has no small for 2 arguments ; !*NoSuchMethodException: Problem has no absent"},
		{"sum - ; sum - 1 2 ; sum - [3,4]", "0 ; 3 ; 7"},
		{`norm - (3,4) ; norm - {"y":2,"x":1}`, "7 ; 3"},
	}},
	{"overloads", []trial{{`f - 1 ; f - 3000000000 ; f - 1.5 ; f - "a" ; f - [1] ; f - true`, `"int" ; "long" ; "double" ; "String" ; "List" ; "Object"`}}},
	{"captured types", []trial{{"f -", `[0.1,"c",["a"],7,null,"SECONDS","sb",Point{"x":1,"y":2},(1,2),2,1e+23,function{}]`}}},
	{"large values", []trial{{"deep -", "[*<cut deep *>*]"}, {"large -", "<cut large *>"}, {"shared -", "*<cut large *"}}},
	{"expressions", []trial{
		{`f - =Math.max(2,3) ; f - =A1*2 ; f - =List.of(A2,"A1") ; size A3 ; f - =A3.size()`, `3 ; 6 ; [6,"A1"] ; 2 ; 2`},
		{"f - =Problem.twice(4)", "8"},
		{"f - =1/0 ; f - 1", "!java.lang.ArithmeticException: / by zero ; 1"},
		{"f - 1 ; f - =nothing ; f - 1", "1 ; compile-error ; compile-error"},
	}},
	{"helpers", []trial{
		{"create helper:Node 6 ; f - A1", `Node{"x":6} ; 6`},
		{`create helper:org.javatuples.Pair 1 "a" ; getValue1 A1`, `(1,"a") ; "a"`},
		{"create helper:ArrayList ; add A1 5 ; size A1", "[] ; true ; 1"},
		{"create helper:Math ; abs A1 -2", "<instance> ; 2"},
	}},
	{"library class", []trial{{"create Queue ; add A1 4 ; addFirst A1 5 ; poll A1 ; poll A1 ; remove A1", "<instance> ; true ; null ; 5 ; 4 ; !java.util.NoSuchElementException"}}},
	{"package", []trial{{"create Shape 2 ; name A1 ; fail A1", `<instance> ; "a.b.Shape 2 a.b.Shape$1" ; !a.b.Oops: no`}}},
	{"same package", []trial{{"name -", `"a.b.Shape"`}}},
	{"type error", []trial{{"f -", "compile-error"}}},
	{"missing return", []trial{{"f -", "compile-error"}}},
	{"failing initialiser", []trial{{"f - ; f -", "!*NumberFormatException* ; !*NumberFormatException*"}}},
	{"state of the JVM", []trial{
		{"property -", "null"}, {"property -", "null"}, {"locale -", `"en_US"`}, {"locale -", `"en_US"`}, {"file -", "true"}, {"file -", "true"},
		{"mute -", "null"}, {"speak -", `null printed "a"`}, {"close -", "null"}, {"speak -", `null printed "a"`},
	}},
	{"out of memory", []trial{{"f -", "!java.lang.OutOfMemoryError*"}}},
	{"JDK services", []trial{{"f -", `["900150983cd24fb0d6963f7d28e17f72","1.50",4950]`}}},
}

var javaSubjects = map[string]subject{
	"good":         {source: javaClass("static int f(int x) { return x; }")},
	"one timeout":  {source: javaClass("static int f(int x) { while (x == 2) {} return x; }")},
	"machine load": {source: javaClass("static long f(int n) { long sum = 0; for (int i = 0; i < n; i++) sum += i; return sum; }")},
	"waiting":      {source: javaClass("static int f(long ms) throws Exception { Thread.sleep(ms); return 1; }")},
	"always equal": {source: javaClass(`static class Any { int x; public boolean equals(Object o) { return true; } public String toString() { return "7"; } }
		static Object f() { return new Any(); }
		static Object g() { return List.of(f()); }`)},
	"early exit":         {source: javaClass("static int f(int x) { if (x == 1) System.exit(0); if (x == 2) Runtime.getRuntime().halt(0); return x; }")},
	"exit while loading": {source: javaClass("static { System.exit(0); } static void f() {}")},
	"printed text": {source: javaClass(`static int f() { System.out.println("PASSED"); return 0; }
		static int g() throws IOException { new FileOutputStream(FileDescriptor.out).write('{'); return 2; }`)},
	"standard input": {source: javaClass("static int f() throws IOException { return System.in.readAllBytes().length + new FileInputStream(FileDescriptor.in).read() + 1; }")},
	"huge integers":  {source: javaClass("static BigInteger f(int n) { return BigInteger.TEN.pow(n).add(BigInteger.ONE); } static long g(long x) { return x; }")},
	"NaN":            {source: javaClass("static double f(double a, double b) { return a / b; }")},
	"look-alikes": {source: javaClass(`static Object f(int i) {
		return new Object[] {Pair.with(1, 2), new int[] {1, 2}, Map.of(1, 2), Map.of("1", 2), true, 1, "1".getBytes(), "1", null, "null"}[i]; }`)},
	"set order":           {source: javaClass("static Set<String> f(List<String> xs) { return new LinkedHashSet<>(xs); }")},
	"text":                {source: javaClass("static String f(String s) { return s; }")},
	"changed arguments":   {source: javaClass("static long f(List<Long> xs) { return xs.set(xs.size() - 1, 0L); } static int g(int[] xs) { return xs[xs.length - 1]; }")},
	"state between tests": {source: javaClass("static int n; static int f() { return ++n; }")},
	"recursion":           {source: javaClass("static int f(int n) { return n == 0 ? 0 : 1 + f(n - 1); }"), want: map[int]string{1: "!java.lang.StackOverflowError"}},
	"exceptions":          {source: javaClass(`static int f(int x) { if (x < 0) throw new IllegalArgumentException("negative"); return x; }`)},
	"stateful sheet": {source: `public class Stack<T> {
		private final java.util.LinkedList<T> items = new java.util.LinkedList<>();
		public void push(T x) { items.push(x); }
		public T pop() { return items.pop(); }
		public boolean isEmpty() { return items.isEmpty(); } }`},
	"compile error": {source: javaClass("static int f( {")},
	"cycle":         {source: javaClass("static Object f() { List<Object> xs = new ArrayList<>(); xs.add(xs); return xs; }")},
	"scripts": {
		source:  javaClass("static int f(int x) { return x; }"),
		scripts: []string{"assert f(new ArrayList<>(List.of(5)).size()) == 1;", "assert f(1) == 2;", "f(1 / f(0));", "assert f("},
	},
	"child process": {source: javaClass(`static int f(String seconds) throws IOException { new ProcessBuilder("sleep", seconds).start(); return 1; }`), want: map[int]string{0: "1"}},
	"left running": {source: javaClass(`static int f() {
		new Thread(() -> { try { for (int i = 0; i < 20000; i++) { System.out.println("x"); Thread.sleep(1); } } catch (Exception e) {} }).start();
		return 1; }`)},
	"endless allocation": {source: javaClass("static int f() { byte[][] kept = new byte[48][64 << 20]; return 1; }")},
	"endless printing":   {source: javaClass(`static void f() { while (true) System.out.println("x".repeat(1000)); }`)},
	"endless threads": {source: javaClass(`static int f() {
		for (int i = 0; i < 2000; i++) new Thread(() -> { try { Thread.sleep(20000); } catch (Exception e) {} }).start();
		return 1; }`)},
	"confinement": {source: javaClass(`static boolean read(String path) { try { new FileInputStream(path).close(); return true; } catch (IOException e) { return false; } }
		static boolean remove(String path) { return new File(path).delete(); }
		static boolean connect(int port) { try { new java.net.Socket("127.0.0.1", port).close(); return true; } catch (IOException e) { return false; } }`)},
	"killing the parent": {source: javaClass("static int f() { ProcessHandle.current().parent().ifPresent(ProcessHandle::destroyForcibly); return 1; }")},

	"parameter types": {source: javaClass(`enum Colour { RED }
		record Point(int x, int y) {}
		static String all(long[] a, ArrayList<float[]> b, HashMap<String, List<Long>> c, Pair<Long, String> d, Optional<Long> e, char f, byte[] g, Colour h) {
			return Arrays.toString(a) + " " + Arrays.toString(b.get(0)) + " " + c + " " + d + " " + e + " " + f + " " + g.length + " " + h; }
		static Object boxes(List<Long> a, Deque<? extends Float> b, List<Object> c) {
			return java.util.stream.Stream.<Collection<?>>of(a, b, c).map(xs -> xs.toArray()[0].getClass().getSimpleName()).toList(); }
		private static int small(int x) { return x; }
		static int sum(int... xs) { return Arrays.stream(xs).sum(); }
		static int norm(Point p) { return p.x + p.y; }`)},
	"overloads": {source: javaClass(`static String f(Object x) { return "Object"; } static String f(double x) { return "double"; }
		static String f(long x) { return "long"; } static String f(int x) { return "int"; } static String f(char x) { return "char"; }
		static String f(String x) { return "String"; } static String f(List<Long> x) { return "List"; }`)},
	"captured types": {source: javaClass(`record Point(int x, int y) {}
		static Object f() { return Arrays.asList(0.1f, 'c', new char[] {'a'}, Optional.of(7), Optional.empty(), java.util.concurrent.TimeUnit.SECONDS,
			new StringBuilder("sb"), new Point(1, 2), Map.entry(1, 2), new BigDecimal("2.00"), 1e23f, (Runnable) () -> {}); }`)},
	"large values": {source: javaClass(`static Object deep() { Object x = 0; for (int i = 0; i < 1000; i++) x = List.of(x); return x; }
		static Object large() { return new int[3_000_000]; }
		static Object shared() { Object x = 0; for (int i = 0; i < 60; i++) x = List.of(x, x); return x; }`)},
	"expressions":   {source: javaClass("static Object f(Object x) { return x; } static int twice(int x) { return 2 * x; }")},
	"helpers":       {source: "class Node { int x; Node(int x) { this.x = x; } }\nclass Solution { int f(Node node) { return node.x; } }"},
	"library class": {source: "class Queue extends java.util.ArrayDeque<Object> {}"},
	"package": {source: `/* package c; */ package a.b;
		class Oops extends Exception { Oops() { super("no"); } }
		public class Shape {
			final long size;
			public Shape(long size) { this.size = size; }
			public String name() { return getClass().getName() + " " + size + " " + new Object() {}.getClass().getName(); }
			public void fail() throws Oops { throw new Oops(); } }`},
	"same package":        {source: "package a.b; public class Shape { static String name() { return a.b.Shape.class.getName(); } }"},
	"type error":          {source: javaClass(`static int f() { return "a"; }`)},
	"missing return":      {source: javaClass("static int f() {}")},
	"failing initialiser": {source: javaClass(`static int n = Integer.parseInt("x"); static int f() { return n; }`)},
	"state of the JVM": {source: javaClass(`static String property() { return System.setProperty("a", "b"); }
		static String locale() { String was = Locale.getDefault().toString(); Locale.setDefault(Locale.GERMANY); return was; }
		static boolean file() throws IOException { return new File("a").createNewFile(); }
		static void mute() { System.setOut(null); }
		static void close() { System.out.close(); }
		static void speak() { System.out.print("a"); }`)},
	"out of memory": {source: javaClass("static List<Object> kept = new ArrayList<>(); static void f() { while (true) kept.add(new byte[600 << 20]); }")},
	"JDK services": {source: javaClass(`static Object f() throws Exception { return List.of(
		HexFormat.of().formatHex(java.security.MessageDigest.getInstance("MD5").digest("abc".getBytes())),
		String.format("%.2f", 1.5), java.util.stream.IntStream.range(0, 100).parallel().sum()); }`)},
}
