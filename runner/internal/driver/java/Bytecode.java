package srmlab;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads from class files what reflection cannot tell: each method's decisions, constants and calls. */
final class Bytecode {
    /** What some code holds. Methods are named as in a/B.f(I)V, and classes as Class.forName takes them. */
    static final class Facts {
        int branches;
        final Set<Object> constants = new LinkedHashSet<>();
        final Set<String> calls = new LinkedHashSet<>();
        /** The classes that it asks about with instanceof. */
        final Set<String> tested = new LinkedHashSet<>();
    }

    /** The length of each instruction, or 0 where it varies. */
    private static final String LENGTHS = "1".repeat(16) + "23233" + "2".repeat(5) + "1".repeat(28) + "2".repeat(5) + "1".repeat(73) + "3"
            + "1".repeat(20) + "3".repeat(16) + "200" + "1".repeat(6) + "3".repeat(7) + "55323113311043355";

    private final Map<String, Facts> methods = new LinkedHashMap<>();
    private ByteBuffer in;
    /** Where each entry of the constant pool begins. */
    private int[] pool;

    void read(byte[] file) throws IOException {
        in = ByteBuffer.wrap(file).position(8);
        pool = ClassFile.pool(in);
        skip(2);
        String owner = (String) constant(part(in.getChar(), 0));
        skip(2);
        skip(2 * in.getChar());
        for (int fieldsThenMethods = 0; fieldsThenMethods < 2; fieldsThenMethods++) {
            for (int members = in.getChar(); members > 0; members--) {
                skip(2);
                member(owner + "." + constant(in.getChar()) + constant(in.getChar()));
            }
        }
    }

    private void skip(int bytes) {
        in.position(in.position() + bytes);
    }

    private void member(String name) throws IOException {
        Facts facts = new Facts();
        methods.put(name, facts);
        for (int attributes = in.getChar(); attributes > 0; attributes--) {
            Object attribute = constant(in.getChar());
            int length = in.getInt();
            if (attribute.equals("Code")) {
                code(facts, in.position() + 8, in.getInt(in.position() + 4));
            }
            skip(length);
        }
    }

    private int part(int entry, int which) {
        return in.getChar(pool[entry] + 1 + 2 * which);
    }

    /** Returns a string or a number, or else null. */
    private Object constant(int entry) throws IOException {
        int at = pool[entry] + 1;
        return switch (in.get(at - 1)) {
            case 1 -> new DataInputStream(new ByteArrayInputStream(in.array(), at, in.limit() - at)).readUTF();
            case 3 -> (Object) in.getInt(at);
            case 4 -> (Object) Texts.widened(in.getFloat(at));
            case 5 -> (Object) in.getLong(at);
            case 6 -> (Object) in.getDouble(at);
            case 8 -> constant(part(entry, 0));
            default -> null;
        };
    }

    private void code(Facts facts, int start, int size) throws IOException {
        for (int at = start, length; at < start + size; at += length) {
            int op = in.get(at) & 0xff;
            length = LENGTHS.charAt(op) - '0';
            facts.branches += op >= 153 && op <= 166 || op == 198 || op == 199 ? 2 : 0;
            switch (op) {
                case 5, 6, 7, 8 -> facts.constants.add(op - 3);
                case 16 -> facts.constants.add((int) in.get(at + 1));
                case 17 -> facts.constants.add((int) in.getShort(at + 1));
                case 18 -> facts.constants.add(constant(in.get(at + 1) & 0xff));
                case 19, 20 -> facts.constants.add(constant(in.getChar(at + 1)));
                case 170, 171 -> length = cases(facts, op == 170, start + (at - start + 4 & ~3)) - at;
                case 182, 183, 184, 185 -> facts.calls.add(method(in.getChar(at + 1)));
                case 193 -> facts.tested.add(((String) constant(part(in.getChar(at + 1), 0))).replace('/', '.'));
                case 196 -> length = in.get(at + 1) == (byte) 132 ? 6 : 4;
                default -> { }
            }
        }
        facts.constants.remove(null);
    }

    private String method(int entry) throws IOException {
        int signature = part(entry, 1);
        return constant(part(part(entry, 0), 0)) + "." + constant(part(signature, 0)) + constant(part(signature, 1));
    }

    /** Reads the table of a switch, and returns where it ends. */
    private int cases(Facts facts, boolean dense, int at) {
        int first = in.getInt(at + 4);
        int count = dense ? in.getInt(at + 8) - first + 1 : first;
        for (int i = 0; i < count; i++) {
            if (!dense || in.getInt(at + 12 + 4 * i) != in.getInt(at)) {
                facts.constants.add(dense ? first + i : in.getInt(at + 8 + 8 * i));
                facts.branches++;
            }
        }
        return dense ? at + 12 + 4 * count : at + 8 + 8 * count;
    }

    /** Returns the facts of one method with all that it calls in the files that were read, or for null, of everything. */
    Facts reach(String method) {
        Facts all = new Facts();
        all.calls.addAll(method == null ? methods.keySet() : Set.of(method));
        List<String> queue = new ArrayList<>(all.calls);
        for (int i = 0; i < queue.size(); i++) {
            Facts facts = methods.getOrDefault(queue.get(i), new Facts());
            all.branches += facts.branches;
            all.constants.addAll(facts.constants);
            all.tested.addAll(facts.tested);
            facts.calls.stream().filter(all.calls::add).forEach(queue::add);
        }
        return all;
    }
}
