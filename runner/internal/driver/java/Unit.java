package srmlab;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import javax.tools.SimpleJavaFileObject;

/**
 * One file for javac: a system's source, or a snippet beside it. Systems share a task by each
 * borrowing a package of its own. Their class files get the declared package back.
 */
final class Unit extends SimpleJavaFileObject {
    static final String BORROWED = "srmlab$package";

    /** The unit of the system, which is this one unless it is a snippet. */
    final Unit system;
    final List<Unit> snippets = new ArrayList<>();
    /** The names of the top-level classes, in the order of the source. */
    final List<String> types = new ArrayList<>();
    String text;
    String declared = "";
    /** The package that it is compiled in. */
    String home = "";
    /** Lines that come before the user's text. */
    int preamble;
    String error;
    /** The binary name of the class that the source stands for, or null. */
    String subject;
    private final Map<String, byte[]> classes = new LinkedHashMap<>();

    Unit(Unit system, String text) {
        super(URI.create("memory:/Subject.java"), Kind.SOURCE);
        this.system = system == null ? this : system;
        this.text = text;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }

    /** A public class needs no file of its name. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
        return kind == Kind.SOURCE && !simpleName.endsWith("-info");
    }

    boolean isAlive() {
        return error == null && system.error == null;
    }

    void fail(String message) {
        if (error == null) {
            error = restored(message).replace("package " + system.home, "package " + system.declared);
        }
    }

    private String restored(String s) {
        String from = system.home;
        String to = system.declared;
        if (from.equals(to) || !s.contains(from)) {
            return s;
        }
        return s.replace(from + "/", to.isEmpty() ? "" : to.replace('.', '/') + "/").replace(from + ".", to.isEmpty() ? "" : to + ".");
    }

    void add(String name, byte[] file) throws IOException {
        classes.put(restored(name), system.home.equals(system.declared) ? file : restored(file));
    }

    /** Rewrites the names in a class file's constant pool. Nothing else in it refers to them, or to offsets. */
    private byte[] restored(byte[] file) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(file.length);
        DataOutputStream out = new DataOutputStream(bytes);
        ByteBuffer in = ByteBuffer.wrap(file);
        int copied = 0;
        for (int start : ClassFile.pool(in.position(8))) {
            int at = start + 1;
            int length = file[start] == 1 ? in.getChar(at) : 0;
            if (length > 0 && new String(file, at + 2, length, StandardCharsets.ISO_8859_1).contains(BORROWED)) {
                out.write(file, copied, at - copied);
                out.writeUTF(restored(new String(file, at + 2, length, StandardCharsets.UTF_8)));
                copied = at + 2 + length;
            }
        }
        out.write(file, copied, file.length - copied);
        return bytes.toByteArray();
    }

    String json(Sources sources) {
        if (!isAlive()) {
            return "{\"error\":" + Json.quote(system.error != null ? system.error : error) + "}";
        }
        String prefix = system.declared.isEmpty() ? "" : system.declared + ".";
        List<String> names = new ArrayList<>(types.stream().map(type -> prefix + type).filter(classes::containsKey).toList());
        names.addAll(classes.keySet().stream().filter(name -> !names.contains(name)).sorted().toList());
        Map<String, byte[]> support = sources.neededBy(classes.values());
        StringJoiner others = new StringJoiner(",", "[", "]");
        snippets.forEach(snippet -> others.add(snippet.json(sources)));
        return "{\"classes\":" + json(names, classes) + ",\"snippets\":" + others + (subject == null ? "" : ",\"subject\":" + Json.quote(subject))
                + (support.isEmpty() ? "" : ",\"support\":" + json(support.keySet(), support)) + "}";
    }

    private static String json(Iterable<String> names, Map<String, byte[]> classes) {
        StringJoiner files = new StringJoiner(",", "[", "]");
        for (String name : names) {
            files.add("{\"name\":" + Json.quote(name) + ",\"bytes\":\"" + Base64.getEncoder().encodeToString(classes.get(name)) + "\"}");
        }
        return files.toString();
    }
}
