package srmlab;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The texts and the static initialiser of a class file. */
final class ClassFile {
    private static final int RETURN = 0xb1;
    private static final int GOTO = 0xa7;
    private static final int LDC_W = 0x13;
    private static final int INVOKESTATIC = 0xb8;

    private final byte[] file;
    private final ByteBuffer in;
    /** Where each text of the constant pool has its length, and where the pool ends. */
    private final int[] texts;
    private final int poolEnd;
    /** Where the length of the initialiser's Code attribute is, or 0. */
    private int initialiser;

    ClassFile(byte[] file) {
        this.file = file;
        in = ByteBuffer.wrap(file).position(8);
        texts = pool(in);
        for (int i = 1; i < texts.length; i++) {
            texts[i] = file[texts[i]] == 1 ? texts[i] + 1 : 0;
        }
        poolEnd = in.position();
        skip(6);
        skip(2 * in.getChar());
        for (int fieldsThenMethods = 0; fieldsThenMethods < 2; fieldsThenMethods++) {
            for (int members = in.getChar(); members > 0; members--) {
                member();
            }
        }
    }

    /** Reads past the constant pool, and returns where each entry begins, or 0 for a slot that has none. */
    static int[] pool(ByteBuffer in) {
        int[] starts = new int[in.getChar()];
        for (int i = 1; i < starts.length; i++) {
            starts[i] = in.position();
            int tag = in.get();
            int bytes = tag == 1 ? in.getChar() : size(tag);
            in.position(in.position() + bytes);
            i += tag == 5 || tag == 6 ? 1 : 0; // a long or double takes two slots
        }
        return starts;
    }

    /** Returns the bytes of a constant that is no text. */
    private static int size(int tag) {
        return switch (tag) {
            case 5, 6 -> 8;
            case 15 -> 3;
            case 7, 8, 16, 19, 20 -> 2;
            default -> 4;
        };
    }

    private void member() {
        skip(2);
        boolean found = text(in.getChar()).equals("<clinit>");
        skip(2);
        for (int attributes = in.getChar(); attributes > 0; attributes--) {
            int name = in.getChar();
            initialiser = found && text(name).equals("Code") ? in.position() : initialiser;
            skip(in.getInt());
        }
    }

    private void skip(int bytes) {
        in.position(in.position() + bytes);
    }

    private String text(int index) {
        return new String(file, texts[index] + 2, in.getChar(texts[index]), StandardCharsets.UTF_8);
    }

    List<String> texts() {
        List<String> all = new ArrayList<>();
        for (int i = 1; i < texts.length; i++) {
            if (texts[i] != 0) {
                all.add(text(i));
            }
        }
        return all;
    }

    boolean hasInitialiser() {
        return initialiser != 0;
    }

    /**
     * Returns the file with an initialiser that ends by passing its class to a static method, or else as it is.
     * The call takes the place of the last instruction, so no offset or frame changes.
     */
    byte[] reporting(String owner, String method) throws IOException {
        int length = in.getInt(initialiser + 8);
        int last = initialiser + 12 + length - 1;
        boolean returns = (file[last] & 0xff) == RETURN && (length < 3 || (file[last - 2] & 0xff) != GOTO);
        int next = texts.length;
        // Before Java 5, code could not name a class as a constant.
        if (!returns || in.getChar(6) < 49 || length > 0xff00 || next > 0xff00) {
            return file;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(file.length + 100);
        DataOutputStream out = new DataOutputStream(bytes);
        out.write(file, 0, 8);
        out.writeShort(next + 6);
        out.write(file, 10, poolEnd - 10);
        for (String text : List.of(owner, method, "(Ljava/lang/Class;)V")) {
            out.writeByte(1);
            out.writeUTF(text);
        }
        write(out, 7, next); // the class
        write(out, 12, next + 1, next + 2); // the name and type
        write(out, 10, next + 3, next + 4); // the method
        out.write(file, poolEnd, initialiser - poolEnd);
        out.writeInt(in.getInt(initialiser) + 6);
        out.writeShort(in.getChar(initialiser + 4) + 1); // the stack
        out.writeShort(in.getChar(initialiser + 6));
        out.writeInt(length + 6);
        out.write(file, initialiser + 12, length - 1);
        write(out, LDC_W, in.getChar(poolEnd + 2));
        write(out, INVOKESTATIC, next + 5);
        out.write(file, last, file.length - last);
        return bytes.toByteArray();
    }

    private static void write(DataOutputStream out, int tag, int... indexes) throws IOException {
        out.writeByte(tag);
        for (int index : indexes) {
            out.writeShort(index);
        }
    }
}
