package srmlab;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Spells scalars and digests as the other harnesses do, whatever the JDK's own habits. */
final class Texts {
    private Texts() {}

    /** Returns the double that a float's shortest decimal names. Float.toString is not always shortest before Java 19. */
    static double widened(float f) {
        String text = Float.toString(f);
        if (Float.isFinite(f) && (text.length() > 7 || text.contains("E"))) {
            BigDecimal exact = new BigDecimal(f);
            for (int digits = 1; digits <= 9; digits++) {
                text = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN)).toString();
                if (Float.parseFloat(text) == f) {
                    break;
                }
            }
        }
        return Double.parseDouble(text);
    }

    static String real(double d) {
        String text = Double.toString(d);
        int e = text.indexOf('E');
        if (e < 0) {
            return text;
        }
        int exponent = Integer.parseInt(text.substring(e + 1));
        if (exponent >= -4 && exponent < 16) {
            String plain = new BigDecimal(text).stripTrailingZeros().toPlainString();
            return plain.contains(".") ? plain : plain + ".0";
        }
        String digits = text.substring(0, text.startsWith(".0E", e - 2) ? e - 2 : e);
        return digits + (exponent < 0 ? "e-" : "e+") + (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent);
    }

    static String bytes(byte[] bytes) {
        StringBuilder out = new StringBuilder("b\"");
        for (byte b : bytes) {
            if (b >= ' ' && b <= '~' && b != '"' && b != '\\') {
                out.append((char) b);
            } else {
                out.append("\\x").append(HexFormat.of().toHexDigits(b));
            }
        }
        return out.append('"').toString();
    }

    static String name(Class<?> type) {
        String name = type.getSimpleName().replaceAll("\\W", "_");
        return name.isEmpty() ? "_" : name;
    }

    /** Replaces text by a digest under which 2.0 equals 2, as it does elsewhere. */
    static String cut(String text, String what) {
        byte[] bytes = text.getBytes(StandardCharsets.ISO_8859_1);
        int kept = 0;
        boolean quoted = false;
        for (int i = 0; i < bytes.length; i++) {
            byte b = bytes[i];
            if (!quoted && b == '.' && text.startsWith("0", i + 1) && (i + 2 == bytes.length || "0123456789e".indexOf(bytes[i + 2]) < 0)) {
                i++;
                continue;
            }
            bytes[kept++] = b;
            if (b == '\\') {
                bytes[kept++] = bytes[++i];
            }
            quoted ^= b == '"';
        }
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(bytes, 0, kept);
            return "<cut " + what + " " + HexFormat.of().formatHex(digest.digest(), 0, 16) + ">";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
