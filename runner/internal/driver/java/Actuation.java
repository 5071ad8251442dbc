package srmlab;

import java.lang.management.ThreadMXBean;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs one sheet on one system, and reports each row as it ends. */
final class Actuation implements Runnable {
    private static final int MAX_CHANGED = 1000;
    private static final String TIMEOUT = "{\"outcome\":\"timeout\"}";
    private static final Pattern WORD = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.)'|[\\w$.]+?\\b");
    private static final int RESERVE_BYTES = 2 << 20;
    /** Given up when memory runs out, so that this can be reported. */
    private static byte[] reserve = new byte[RESERVE_BYTES];

    /** Stands in the cell of a call that threw. Using it throws the same again. */
    private record Failed(Throwable error) {}

    /** The system under test as a class whose methods are static, so that it needs no instance. */
    record Statics(Class<?> owner) {}

    private final List<?> rows;
    private final Adapter adapter;
    private final Snippets snippets;
    private final Channel channel;
    private final Printed printed;
    private final ThreadMXBean clock;
    private final Map<String, Object> cells = new HashMap<>();
    private final Set<Class<?>> subjects = new HashSet<>();
    private Object implicit;
    /** What a static initialiser threw. Java reports it only the first time. */
    private Throwable broken;
    private long nanoseconds;
    private String changed;
    private String lastRow = "";
    private boolean exhausted;
    private boolean erred;
    private long spent;
    private volatile boolean abandoned;

    Actuation(Map<?, ?> request, Adapter adapter, Snippets snippets, Channel channel, Printed printed, ThreadMXBean clock) {
        this.rows = Json.list(request.get("rows"));
        this.adapter = adapter;
        this.snippets = snippets;
        this.channel = channel;
        this.printed = printed;
        this.clock = clock;
    }

    /** The last row goes out with the news that the sheet is done, which saves a part. */
    String lastRow() {
        return lastRow;
    }

    boolean exhausted() {
        return exhausted;
    }

    /** Reports whether an Error was thrown, after which a class may be unfit for use. */
    boolean erred() {
        return erred;
    }

    /** Returns the nanoseconds of all rows. */
    long spent() {
        return spent;
    }

    /** Makes the row at hand a timeout, whatever it goes on to do. */
    void abandon() {
        abandoned = true;
        lastRow = TIMEOUT;
        printed.mute();
    }

    /** Makes the JVM fit for more sheets, after one that was exhausted. */
    static void recover() {
        reserve = new byte[RESERVE_BYTES];
    }

    @Override
    public void run() {
        for (int i = 0; i < rows.size(); i++) {
            Map<?, ?> row = Json.object(rows.get(i));
            printed.nextRow();
            nanoseconds = 0;
            changed = "";
            String outcome = "value";
            String text;
            try {
                Object returned = perform(row);
                cells.put(text(row, "address"), returned);
                text = capture(returned);
            } catch (Snippets.Rejected e) {
                outcome = "compile-error";
                text = e.getMessage();
            } catch (Throwable e) {
                Throwable error = cause(e);
                cells.put(text(row, "address"), new Failed(error));
                outcome = "exception";
                text = Capture.describe(error);
            }
            spent += nanoseconds;
            if (abandoned || Trail.hasOverrun()) {
                lastRow = TIMEOUT;
                return;
            }
            String result = "{\"outcome\":\"" + outcome + "\",\"value\":" + Json.quote(text) + ",\"changed\":" + Json.quote(changed)
                    + ",\"nanoseconds\":" + nanoseconds + "}";
            if (i == rows.size() - 1 || outcome.equals("compile-error")) {
                lastRow = result;
                return;
            }
            channel.row(result);
        }
    }

    private static String text(Map<?, ?> json, String key) {
        return (String) json.get(key);
    }

    private String capture(Object x) {
        return Capture.of(x, subjects, channel);
    }

    /** Returns what the subject threw, without the wrappers of reflection and class initialisation. */
    private Throwable cause(Throwable thrown) {
        Throwable error = thrown instanceof InvocationTargetException && thrown.getCause() != null ? thrown.getCause() : thrown;
        erred |= error instanceof Error;
        if (error instanceof OutOfMemoryError) {
            reserve = null;
            exhausted = true;
        }
        if (error instanceof ExceptionInInitializerError && error.getCause() != null) {
            broken = error.getCause();
            return broken;
        }
        return error instanceof NoClassDefFoundError && broken != null ? broken : error;
    }

    private Object lookup(String address) throws Throwable {
        Object x = cells.get(address);
        if (x instanceof Failed failed) {
            throw failed.error();
        }
        return x;
    }

    /** Returns a cell as a Java value. A literal that no call has given a type takes its natural one. */
    private Object settled(String address) throws Throwable {
        if (lookup(address) instanceof Literal literal) {
            cells.put(address, new Conversion(adapter.loader, null).convert(literal, Object.class));
        }
        return cells.get(address);
    }

    private Object evaluate(Map<?, ?> cell) throws Throwable {
        return switch (text(cell, "kind")) {
            case "literal" -> Literal.of(Json.parse(text(cell, "text")));
            case "reference" -> lookup(text(cell, "text"));
            case "java", "expression" -> expression(text(cell, "text"));
            default -> null;
        };
    }

    private Object expression(String code) throws Throwable {
        Map<String, Object> used = new LinkedHashMap<>();
        Matcher words = WORD.matcher(code);
        while (words.find()) {
            if (cells.containsKey(words.group())) {
                used.put(words.group(), settled(words.group()));
            }
        }
        Object plain = new Spelling(adapter, used).value(code);
        if (plain != Spelling.UNKNOWN) {
            return plain;
        }
        Method method = snippets.compile(false, code, used);
        return charged(new Call(method, used.values().toArray(), 0, false), null);
    }

    /** A search reads the wall clock, which needs no system call. */
    private long now() {
        return Trail.isTracing() ? System.nanoTime() : clock.getCurrentThreadCpuTime();
    }

    private Object charged(Call call, Object target) throws ReflectiveOperationException {
        long start = now();
        try {
            return call.invoke(target);
        } catch (OutOfMemoryError e) {
            reserve = null;
            throw e;
        } catch (InvocationTargetException e) {
            cause(e); // frees the reserve before anything needs it
            throw e;
        } finally {
            nanoseconds += now() - start;
        }
    }

    private boolean script(String code) throws Throwable {
        try {
            charged(new Call(snippets.compile(true, code, Map.of()), new Object[0], 0, false), null);
            return true;
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof AssertionError) {
                return false;
            }
            throw e;
        }
    }

    private Object perform(Map<?, ?> row) throws Throwable {
        Map<?, ?> target = Json.object(row.get("target"));
        List<Map<?, ?>> arguments = new ArrayList<>();
        for (Object cell : Json.list(row.get("arguments"))) {
            arguments.add(Json.object(cell));
        }
        // All are evaluated even if one throws, since later rows may refer to any.
        remember(target);
        for (Map<?, ?> cell : arguments) {
            remember(cell);
        }
        String operation = text(row, "operation");
        switch (text(target, "kind")) {
            case "script":
                return script(text(target, "text"));
            case "subject":
                return create(text(target, "text"), text(row, "address"), arguments);
            case "helper":
                Class<?> helper = adapter.helper(text(target, "text"));
                List<Executable> constructors = Adapter.constructors(helper);
                boolean unmade = constructors.isEmpty() || arguments.isEmpty() && Adapter.isOnlyStatic(helper, operationsOn(text(row, "address")));
                return unmade ? new Statics(helper) : call(constructors, "constructor", helper, null, arguments);
            case "":
                if (implicit == null) {
                    implicit = create("", "", List.of());
                }
                return send(implicit, operation, arguments);
            default:
                return send(settled(text(target, "address")), operation, arguments);
        }
    }

    private void remember(Map<?, ?> cell) throws Snippets.Rejected {
        try {
            cells.put(text(cell, "address"), evaluate(cell));
        } catch (Snippets.Rejected e) {
            throw new Snippets.Rejected(text(cell, "address") + ": " + e.getMessage());
        } catch (Throwable e) {
            cells.put(text(cell, "address"), new Failed(cause(e)));
        }
    }

    private Set<String> operationsOn(String address) {
        Set<String> operations = new HashSet<>();
        for (Object row : rows) {
            if (address.equals(Json.object(row).get("on"))) {
                operations.add(text(Json.object(row), "operation"));
            }
        }
        return operations;
    }

    private Object create(String name, String address, List<Map<?, ?>> arguments) throws Throwable {
        Set<String> operations = operationsOn(address);
        Class<?> subject = adapter.subject(name, operations);
        boolean needed = !arguments.isEmpty() || operations.isEmpty();
        for (String operation : operations) {
            needed |= !Adapter.allStatic(Adapter.methods(subject, operation));
        }
        // A library class that cannot be made without arguments still offers its static methods.
        needed &= !adapter.isImported() || !arguments.isEmpty() || Adapter.isPlainlyConstructible(subject);
        // A class that the sheet creates is constructed if it can be, since that may set up its static state.
        if (!needed && (address.isEmpty() || !Adapter.isPlainlyConstructible(subject))) {
            return new Statics(subject);
        }
        subjects.add(subject);
        return call(Adapter.constructors(subject), "constructor", subject, null, arguments);
    }

    private Object send(Object target, String operation, List<Map<?, ?>> arguments) throws Throwable {
        if (target == null) {
            throw new NullPointerException("the target of " + operation + " is null");
        }
        if (!(target instanceof Statics statics)) {
            return call(Adapter.methods(target.getClass(), operation), operation, target.getClass(), target, arguments);
        }
        for (Class<?> owner : adapter.owners(statics.owner())) {
            List<Executable> methods = Adapter.methods(owner, operation);
            if ((adapter.isImported() || owner == statics.owner()) && !Adapter.allStatic(methods)) {
                methods = Adapter.staticOnes(methods, owner);
            }
            if (!methods.isEmpty() && (owner == statics.owner() || Adapter.allStatic(methods))) {
                return call(methods, operation, owner, null, arguments);
            }
        }
        return call(List.of(), operation, statics.owner(), null, arguments);
    }

    /** Keeps the overloads whose parameters have the types that the cells state, if any do. */
    private List<Executable> stated(List<Executable> overloads, List<Map<?, ?>> arguments) {
        List<Executable> exact = new ArrayList<>(overloads);
        for (int i = 0; i < arguments.size() && exact.size() > 1; i++) {
            Map<?, ?> cell = arguments.get(i);
            String code = text(cell, text(cell, "kind").equals("literal") ? "java" : "text");
            Class<?> type = code == null ? null : new Spelling(adapter, Map.of()).stated(code);
            int at = i;
            exact.removeIf(e -> type != null && (e.getParameterCount() != arguments.size() || e.getParameterTypes()[at] != type));
        }
        return exact.isEmpty() ? overloads : exact;
    }

    private Object spelled(String spelling, Object literal) throws Throwable {
        Class<?> type = new Spelling(adapter, Map.of()).typeOfLiteral(spelling);
        try {
            return type == null ? expression(spelling) : new Conversion(adapter.loader, null).convert(literal, type);
        } catch (Conversion.Mismatch e) {
            return expression(spelling);
        }
    }

    private Call choose(List<Executable> overloads, String name, Class<?> owner, List<Map<?, ?>> arguments) throws Throwable {
        List<Executable> candidates = stated(overloads, arguments);
        Object[] inputs = new Object[arguments.size()];
        for (int i = 0; i < inputs.length; i++) {
            inputs[i] = lookup(text(arguments.get(i), "address"));
        }
        Call call = Call.choose(candidates, name, owner, inputs, adapter.loader);
        boolean spelled = false;
        try {
            for (int i = 0; call.guessed() && i < inputs.length; i++) {
                if (arguments.get(i).get("java") instanceof String spelling) {
                    inputs[i] = spelled(spelling, inputs[i]);
                    spelled = true;
                }
            }
            return spelled ? Call.choose(candidates, name, owner, inputs, adapter.loader) : call;
        } catch (Snippets.Rejected | IllegalArgumentException e) {
            return call; // the spelling is only a hint
        }
    }

    private Object call(List<Executable> candidates, String name, Class<?> owner, Object target, List<Map<?, ?>> arguments) throws Throwable {
        Call call = choose(candidates, name, owner, arguments);
        String[] before = new String[arguments.size()];
        for (int i = 0; i < before.length; i++) {
            Map<?, ?> cell = arguments.get(i);
            Object x = call.passed(i);
            cells.put(text(cell, "address"), x);
            if (text(cell, "kind").equals("reference") && cells.get(text(cell, "text")) instanceof Literal) {
                cells.put(text(cell, "text"), x);
            }
            before[i] = Capture.isImmutable(x) ? null : capture(x);
        }
        try {
            return charged(call, target);
        } finally {
            StringJoiner changes = new StringJoiner("\n");
            for (int i = 0; i < before.length; i++) {
                String now = before[i] == null ? null : capture(call.passed(i));
                if (now != null && !now.equals(before[i])) {
                    changes.add(text(arguments.get(i), "address") + " = " + now.substring(0, Math.min(now.length(), MAX_CHANGED)));
                }
            }
            changed = changes.toString();
        }
    }
}
