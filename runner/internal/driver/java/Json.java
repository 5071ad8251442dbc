package srmlab;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the compact JSON that srmlab sends, and quotes strings for the way back. */
final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    static Object parse(String text) {
        return new Json(text).value();
    }

    static Map<?, ?> object(Object x) {
        return x == null ? Map.of() : (Map<?, ?>) x;
    }

    static List<?> list(Object x) {
        return x == null ? List.of() : (List<?>) x;
    }

    private Object value() {
        if (take('"')) {
            return string();
        }
        if (take('[')) {
            List<Object> items = new ArrayList<>();
            while (!take(']')) {
                items.add(value());
                take(',');
            }
            return items;
        }
        if (take('{')) {
            Map<Object, Object> fields = new LinkedHashMap<>();
            while (!take('}')) {
                Object key = value();
                take(':');
                fields.put(key, value());
                take(',');
            }
            return fields;
        }
        int start = at;
        while (at < text.length() && ",]}".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String word = text.substring(start, at);
        return switch (word) {
            case "null" -> null;
            case "true" -> true;
            case "false" -> false;
            default -> Long.valueOf(word);
        };
    }

    private boolean take(char c) {
        boolean found = text.charAt(at) == c;
        at += found ? 1 : 0;
        return found;
    }

    private String string() {
        StringBuilder out = new StringBuilder();
        for (int start = at; ; ) {
            char c = text.charAt(at++);
            if (c == '"') {
                return out.append(text.substring(start, at - 1)).toString();
            }
            if (c == '\\') {
                out.append(text.substring(start, at - 1));
                c = text.charAt(at++);
                if (c == 'u') {
                    out.append((char) Integer.parseInt(text, at, at + 4, 16));
                    at += 4;
                } else {
                    int known = "bfnrt".indexOf(c);
                    out.append(known < 0 ? c : "\b\f\n\r\t".charAt(known));
                }
                start = at;
            }
        }
    }

    /** Quotes in ASCII, exactly as the other harnesses do, so that digests agree. */
    static String quote(String s) {
        StringBuilder out = new StringBuilder(s.length() + 2).append('"');
        for (int i = 0; i < s.length(); i++) {
            char c = s.charAt(i);
            if (c >= ' ' && c <= '~' && c != '"' && c != '\\') {
                out.append(c);
                continue;
            }
            int known = "\"\\\b\f\n\r\t".indexOf(c);
            if (known >= 0) {
                out.append('\\').append("\"\\bfnrt".charAt(known));
            } else {
                out.append("\\u").append(Integer.toHexString(c | 0x10000), 1, 5);
            }
        }
        return out.append('"').toString();
    }
}
