package srmlab;

import java.lang.reflect.Array;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** A language-neutral value that has no Java type yet. Maps and objects hold keys and values in turn. */
record Literal(Kind kind, Object scalar, List<Object> items) {
    enum Kind { NULL, BOOLEAN, INTEGER, FLOAT, STRING, BYTES, LIST, TUPLE, SET, MAP, OBJECT, COMPLEX }

    /** Reads the protocol's tagged JSON. */
    static Literal of(Object json) {
        if (json instanceof List<?> items) {
            return container(Kind.LIST, items);
        }
        if (!(json instanceof Map<?, ?> tagged)) {
            return json == null ? new Literal(Kind.NULL, null, null) : view(json);
        }
        Map.Entry<?, ?> entry = tagged.entrySet().iterator().next();
        Object body = entry.getValue();
        return switch ((String) entry.getKey()) {
            case "int" -> view(new BigInteger((String) body, 16));
            case "float" -> view(Double.valueOf((String) body));
            case "bytes" -> view(HexFormat.of().parseHex((String) body));
            case "tuple" -> container(Kind.TUPLE, body);
            case "set" -> container(Kind.SET, body);
            case "map" -> container(Kind.MAP, body);
            case "object" -> container(Kind.OBJECT, body);
            default -> container(Kind.COMPLEX, body);
        };
    }

    private static Literal container(Kind kind, Object json) {
        List<Object> items = new ArrayList<>();
        for (Object item : Json.list(json)) {
            items.add(of(item));
        }
        return new Literal(kind, null, items);
    }

    /** Sees a Java value as a literal, so that it can take another type, or returns null. */
    static Literal view(Object x) {
        if (x instanceof Boolean) {
            return new Literal(Kind.BOOLEAN, x, null);
        } else if (x instanceof Long || x instanceof Integer || x instanceof Short || x instanceof Byte) {
            return view(BigInteger.valueOf(((Number) x).longValue()));
        } else if (x instanceof BigInteger) {
            return new Literal(Kind.INTEGER, x, null);
        } else if (x instanceof Double || x instanceof Float) {
            return new Literal(Kind.FLOAT, Double.valueOf(x.toString()), null);
        } else if (x instanceof String || x instanceof Character) {
            return new Literal(Kind.STRING, x.toString(), null);
        } else if (x instanceof byte[]) {
            return new Literal(Kind.BYTES, x, null);
        } else if (x instanceof Collection<?> items && !Loader.defined(x.getClass())) {
            return new Literal(Kind.LIST, null, new ArrayList<>(items));
        } else if (!x.getClass().isArray()) {
            return null;
        }
        List<Object> items = new ArrayList<>();
        for (int i = 0; i < Array.getLength(x); i++) {
            items.add(Array.get(x, i));
        }
        return new Literal(Kind.LIST, null, items);
    }
}
