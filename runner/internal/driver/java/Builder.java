package srmlab;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.Trees;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** A warm JVM that compiles batches of systems in memory. It never runs their code. */
final class Builder extends ForwardingJavaFileManager<StandardJavaFileManager> {
    private static final List<String> OPTIONS = List.of(
            "-proc:none", "-implicit:class", "-g", "-Xlint:none", "-nowarn", "-Xmaxerrs", "1000000",
            // Every error of a round is found at once, and concatenation needs no bootstrap in each new class loader.
            "-XDshould-stop.ifError=FLOW", "-XDcompilePolicy=simple", "-XDstringConcat=inline");
    private static final String EXPRESSION_IMPORTS = "import java.util.*; import java.math.*; import java.util.function.*; import java.util.stream.*;";
    private static final long STACK_BYTES = 32 << 20;
    private static final int MAX_MESSAGE = 1000;
    private static final int MAX_SHELVES = 64;

    private final JavaCompiler javac;
    /** What each package of the JDK and the class path holds, since every task asks again. */
    private final Map<List<Object>, Iterable<JavaFileObject>> listings = new HashMap<>();
    /** The libraries of the systems that are being compiled. */
    private Shelf shelf;
    private final Map<Object, Shelf> shelves = new HashMap<>();
    /** Set when a library's source fails in a task. */
    private boolean spoilt;

    private Builder(JavaCompiler javac, String[] classPath) throws IOException {
        super(javac.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8));
        this.javac = javac;
        fileManager.setLocation(StandardLocation.CLASS_PATH, Arrays.stream(classPath).map(File::new).toList());
        fileManager.setLocation(StandardLocation.SOURCE_PATH, List.of());
    }

    static void start(String[] classPath) throws ReflectiveOperationException, IOException {
        Channel channel = new Channel();
        Builder builder = new Builder(ToolProvider.getSystemJavaCompiler(), classPath);
        new Thread(null, () -> builder.serve(channel), "javac", STACK_BYTES).start();
    }

    private void serve(Channel channel) {
        channel.reply("\"rows\":[]");
        for (Map<?, ?> request; (request = channel.receive()) != null; ) {
            channel.reply("\"systems\":[" + String.join(",", answer(Json.list(request.get("systems")))) + "]");
        }
    }

    /** Systems share a task if they require the same libraries. */
    private String[] answer(List<?> orders) {
        Map<Object, List<Integer>> groups = new LinkedHashMap<>();
        for (int i = 0; i < orders.size(); i++) {
            groups.computeIfAbsent(Json.object(orders.get(i)).get("libraries"), key -> new ArrayList<>()).add(i);
        }
        String[] answers = new String[orders.size()];
        groups.forEach((libraries, members) -> {
            if (shelves.size() > MAX_SHELVES) {
                shelves.clear();
            }
            shelf = shelves.computeIfAbsent(libraries, Shelf::new);
            Iterator<Unit> systems = build(members.stream().map(orders::get).toList()).iterator();
            members.forEach(i -> answers[i] = systems.next().json(shelf.sources));
        });
        return answers;
    }

    private List<Unit> build(List<?> orders) {
        List<Unit> systems = orders.stream().map(order -> new Unit(null, (String) Json.object(order).get("source"))).toList();
        List<Unit> together = new ArrayList<>();
        try {
            JavacTask parser = task(systems);
            SourcePositions positions = Trees.instance(parser).getSourcePositions();
            Iterator<? extends CompilationUnitTree> trees = parser.parse().iterator();
            for (int i = 0; i < systems.size(); i++) {
                Unit system = systems.get(i);
                CompilationUnitTree tree = trees.next();
                if (system.isAlive()) {
                    arrange(system, i, tree, positions, Json.object(orders.get(i)));
                    List<Unit> units = Stream.concat(Stream.of(system), system.snippets.stream()).filter(Unit::isAlive).toList();
                    if (system.home.equals(system.declared)) {
                        compile(units);
                    } else {
                        together.addAll(units);
                    }
                }
            }
            compile(together);
        } catch (IOException | RuntimeException | VirtualMachineError | AssertionError e) {
            // javac itself failed, and does not say on which source.
            int half = orders.size() / 2;
            if (half > 0) {
                return Stream.concat(build(orders.subList(0, half)).stream(), build(orders.subList(half, orders.size())).stream()).toList();
            }
            systems.get(0).fail("javac failed: " + (e.getCause() == null ? e : e.getCause()).getClass().getName());
        }
        return systems;
    }

    /** Moves a system to a package of its own, if that changes nothing, and writes its snippets. */
    private void arrange(Unit system, int number, CompilationUnitTree tree, SourcePositions positions, Map<?, ?> order) throws IOException {
        Tree clause = tree.getPackage();
        String source = system.text;
        int start = clause == null ? 0 : (int) positions.getStartPosition(tree, clause);
        int end = clause == null ? 0 : (int) positions.getEndPosition(tree, clause);
        system.declared = clause == null ? "" : tree.getPackageName().toString();
        system.home = system.declared;
        if (isMovable(system.declared, source.substring(end))) {
            system.home = Unit.BORROWED + number + "$";
            // Line numbers stay as they were.
            system.text = source.substring(0, start) + "package " + system.home + ";" + source.substring(start, end).replaceAll("[^\n]", "") + source.substring(end);
        }
        StringBuilder header = new StringBuilder(system.home.isEmpty() ? "" : "package " + system.home + ";");
        for (ImportTree line : tree.getImports()) {
            header.append(line.toString().strip());
        }
        for (Tree declaration : tree.getTypeDecls()) {
            if (declaration instanceof ClassTree type) {
                system.types.add(type.getSimpleName().toString());
                header.append(system.home.isEmpty() ? "" : "import static " + system.home + "." + type.getSimpleName() + ".*;");
            }
        }
        if (order.get("imported") instanceof String imported) {
            if (!shelf.isEmpty()) {
                compile(List.of(new Unit(null, "class Needs$ { " + imported + " field; }"))); // the class may be a source yet
            }
            Imported.adopt(system, imported, this);
            header.append("import static " + imported + ".*;");
        }
        for (Object snippet : Json.list(order.get("snippets"))) {
            system.snippets.add(snippet(system, header.toString(), Json.object(snippet)));
        }
    }

    /** A source must stay in its package if it names it, or uses a class that the class path has there. */
    private boolean isMovable(String declared, String body) throws IOException {
        if (body.contains(Unit.BORROWED) || !declared.isEmpty() && body.contains(declared + ".")) {
            return false;
        }
        List<JavaFileObject> neighbours = shelf.list(declared, JavaFileObject.Kind.SOURCE);
        list(StandardLocation.CLASS_PATH, declared, Set.of(JavaFileObject.Kind.CLASS), false).forEach(neighbours::add);
        for (JavaFileObject file : neighbours) {
            String name = inferBinaryName(StandardLocation.CLASS_PATH, file);
            if (body.contains(name.substring(name.lastIndexOf('.') + 1))) {
                return false;
            }
        }
        return true;
    }

    private static Unit snippet(Unit system, String header, Map<?, ?> order) {
        String name = (String) order.get("name");
        String method = " run$(" + order.get("parameters") + ") throws Throwable {";
        Unit unit = new Unit(system, Boolean.TRUE.equals(order.get("script"))
                ? header + "class " + name + " { static void" + method + "\n" + order.get("text") + "\n}}"
                : header + EXPRESSION_IMPORTS + "class " + name + " { static Object" + method + " return\n" + order.get("text") + "\n;}}");
        unit.preamble = 1;
        unit.types.add(name);
        return unit;
    }

    /** One error keeps javac from writing any class, so it goes again without the units, or the libraries' files, that had one. */
    private void compile(List<Unit> all) throws IOException {
        List<Unit> units = all;
        while (!units.isEmpty()) {
            JavacTask task = task(units);
            spoilt = false;
            task.parse();
            // Analysing what did not parse would only add noise.
            if (units.stream().allMatch(Unit::isAlive)) {
                task.generate();
            }
            List<Unit> alive = units.stream().filter(Unit::isAlive).toList();
            if (alive.size() == units.size() && !spoilt) {
                return;
            }
            units = alive;
        }
    }

    private JavacTask task(List<Unit> units) {
        return (JavacTask) javac.getTask(Writer.nullWriter(), this, this::report, OPTIONS, null, units);
    }

    private void report(Diagnostic<? extends JavaFileObject> diagnostic) {
        if (diagnostic.getKind() != Diagnostic.Kind.ERROR) {
            return;
        }
        String message = diagnostic.getMessage(Locale.ROOT).lines().map(line -> line.strip().replaceAll(" +", " "))
                .filter(line -> !line.startsWith("location:")).collect(Collectors.joining("; "))
                // javac numbers captured wildcards across all that it compiles together.
                .replaceAll("capture#\\d+", "capture");
        // Two files of a library that declare one class may each be fine alone.
        if (diagnostic.getSource() instanceof Shelf.Item item && !diagnostic.getCode().equals("compiler.err.duplicate.class")) {
            spoilt |= shelf.sources.broken.putIfAbsent(item.getName(), "line " + diagnostic.getLineNumber() + ": " + message) == null;
            return;
        }
        if (!(diagnostic.getSource() instanceof Unit unit)) {
            throw new IllegalStateException(message);
        }
        // After an error in a library, the next round tells whether this one is more than its echo.
        if (unit.isAlive() && !spoilt) {
            unit.fail("line " + Math.max(1, diagnostic.getLineNumber() - unit.preamble) + ": " + message + shelf.sources.excuse(unit.text));
            unit.error = unit.error.substring(0, Math.min(unit.error.length(), MAX_MESSAGE));
        }
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String name, Set<JavaFileObject.Kind> kinds, boolean recurse) throws IOException {
        if (name.startsWith(Unit.BORROWED)) {
            return List.of();
        }
        List<Object> key = List.of(location.getName(), name, Set.copyOf(kinds), recurse);
        if (!listings.containsKey(key)) {
            List<JavaFileObject> files = new ArrayList<>();
            super.list(location, name, kinds, recurse).forEach(files::add);
            listings.put(key, files);
        }
        if (location != StandardLocation.CLASS_PATH && location != StandardLocation.SOURCE_PATH) {
            return listings.get(key);
        }
        List<JavaFileObject> files = shelf.list(name, location == StandardLocation.CLASS_PATH ? JavaFileObject.Kind.CLASS : JavaFileObject.Kind.SOURCE);
        listings.get(key).forEach(files::add);
        return files;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof Shelf.Item item ? item.binaryName : super.inferBinaryName(location, file);
    }

    @Override
    public boolean contains(Location location, FileObject file) throws IOException {
        return file instanceof Unit || file instanceof Shelf.Item || super.contains(location, file);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String name, JavaFileObject.Kind kind, FileObject source) {
        return new SimpleJavaFileObject(URI.create("memory:/Subject.class"), kind) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() throws IOException {
                        if (source instanceof Unit unit) {
                            unit.add(name, toByteArray());
                        } else {
                            shelf.sources.add(source.getName(), name, toByteArray());
                        }
                    }
                };
            }
        };
    }
}
