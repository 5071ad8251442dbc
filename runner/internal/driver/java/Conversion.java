package srmlab;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** Gives arguments the types of one method's parameters, and rates the fit. */
final class Conversion {
    /** An argument that cannot have the type. */
    static final class Mismatch extends Exception {
        private static final long serialVersionUID = 1;

        Mismatch(String message) {
            super(message, null, false, false);
        }
    }

    /** The types of numbers, the most natural first. */
    private static final List<Class<?>> NUMBERS = List.of(
            Integer.class, Long.class, Short.class, Byte.class, BigInteger.class, Double.class, Float.class, BigDecimal.class);
    private static final String[] TUPLES = {"Unit", "Pair", "Triplet", "Quartet", "Quintet", "Sextet", "Septet", "Octet", "Ennead", "Decade"};
    /** What a change of kind costs, such as a list that becomes a set. */
    private static final int STRETCH = 40;

    private final ClassLoader loader;
    private final Map<Type, Type> bindings = new HashMap<>();
    /** The lower, the better the arguments fit. */
    int cost;
    /** Set when some part of a literal had no type to go by. */
    boolean guessed;

    /** The owner binds type variables, as {@code extends ArrayDeque<Long>} does. */
    Conversion(ClassLoader loader, Class<?> owner) {
        this.loader = loader;
        for (Class<?> c = owner; c != null && Loader.defined(c); c = c.getSuperclass()) {
            if (c.getGenericSuperclass() instanceof ParameterizedType parent) {
                Type[] variables = c.getSuperclass().getTypeParameters();
                for (int i = 0; i < variables.length; i++) {
                    bindings.put(variables[i], parent.getActualTypeArguments()[i]);
                }
            }
        }
    }

    private Type resolve(Type type) {
        if (type instanceof TypeVariable<?> variable) {
            return resolve(bindings.getOrDefault(variable, variable.getBounds()[0]));
        }
        if (type instanceof WildcardType wild) {
            return resolve(wild.getLowerBounds().length > 0 ? wild.getLowerBounds()[0] : wild.getUpperBounds()[0]);
        }
        return type;
    }

    private Class<?> raw(Type unresolved) {
        Type type = resolve(unresolved);
        if (type instanceof GenericArrayType array) {
            return raw(array.getGenericComponentType()).arrayType();
        }
        return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    }

    private static Type argument(Type type, int i) {
        return type instanceof ParameterizedType generic && i < generic.getActualTypeArguments().length
                ? generic.getActualTypeArguments()[i] : Object.class;
    }

    /** Converts a Literal, or passes on a Java value that already has the type. */
    Object convert(Object x, Type declared) throws Mismatch {
        Type type = resolve(declared);
        Class<?> raw = raw(type);
        Class<?> boxed = raw.isPrimitive() ? MethodType.methodType(raw).wrap().returnType() : raw;
        cost += raw.isPrimitive() ? 0 : raw == Object.class ? STRETCH / 2 : raw.isInterface() ? 2 : 1;
        if (x == null ? !raw.isPrimitive() : !(x instanceof Literal) && boxed.isInstance(x)) {
            return x;
        }
        Literal literal = x instanceof Literal given ? given : x == null ? null : Literal.view(x);
        cost += literal == x ? 0 : STRETCH;
        try {
            if (raw == Optional.class && x != null) {
                return Optional.ofNullable(convert(x, argument(type, 0)));
            }
            Object made = literal == null ? null : build(literal, type, boxed);
            if (boxed.isInstance(made) || literal != null && literal.kind() == Literal.Kind.NULL && !raw.isPrimitive()) {
                return made;
            }
        } catch (ReflectiveOperationException | ArithmeticException | IllegalArgumentException | ClassCastException | NullPointerException e) {
            // Such as a number out of range, or a null for a collection that takes none.
        }
        String what = x instanceof Literal ? "this " + literal.kind().name().toLowerCase(Locale.ROOT) : x == null ? "null" : x.getClass().getTypeName();
        throw new Mismatch(what + " does not fit " + type.getTypeName());
    }

    /** Returns the nearest thing to the type that the literal can be. The caller checks it. */
    private Object build(Literal x, Type type, Class<?> c) throws Mismatch, ReflectiveOperationException {
        guessed |= c == Object.class || c == Number.class || c == Comparable.class || c == java.io.Serializable.class;
        return switch (x.kind()) {
            case NULL, BOOLEAN -> x.scalar();
            case INTEGER, FLOAT -> number((Number) x.scalar(), c);
            case STRING -> string((String) x.scalar(), c);
            case BYTES -> c.isInstance(x.scalar()) ? ((byte[]) x.scalar()).clone() : sequence(unsigned((byte[]) x.scalar()), type, c);
            case LIST, SET -> sequence(x, type, c);
            case TUPLE -> tuple(x, type, c);
            case MAP, OBJECT -> Loader.defined(c) && !Map.class.isAssignableFrom(c) ? object(x.items(), c) : map(x.items(), type, c);
            case COMPLEX -> null;
        };
    }

    private Literal unsigned(byte[] bytes) {
        cost += STRETCH;
        List<Object> items = new ArrayList<>();
        for (byte b : bytes) {
            items.add(Literal.view(b & 0xff));
        }
        return new Literal(Literal.Kind.LIST, null, items);
    }

    private Object number(Number n, Class<?> c) {
        int rank = NUMBERS.indexOf(c);
        if (rank < 0) {
            if (n instanceof BigInteger whole && whole.bitLength() < Long.SIZE) {
                return whole.bitLength() < Integer.SIZE ? (Object) whole.intValue() : (Object) whole.longValue();
            }
            return n;
        }
        cost += 2 * rank;
        if (c == Double.class) {
            return n.doubleValue();
        } else if (c == Float.class) {
            return Float.valueOf(n.toString());
        } else if (c == BigDecimal.class) {
            return new BigDecimal(n.toString());
        }
        cost += n instanceof BigInteger ? 0 : STRETCH;
        BigInteger whole = n instanceof BigInteger given ? given : new BigDecimal(n.doubleValue()).toBigIntegerExact();
        if (c == Integer.class) {
            return whole.intValueExact();
        } else if (c == Long.class) {
            return whole.longValueExact();
        } else if (c == Short.class) {
            return whole.shortValueExact();
        } else if (c == Byte.class) {
            return whole.byteValueExact();
        }
        return whole;
    }

    private Object string(String s, Class<?> c) {
        if (c.isInstance(s)) {
            return s.intern(); // as a literal in a Java test is
        }
        cost += STRETCH / 4;
        if (c.isEnum()) {
            for (Object constant : c.getEnumConstants()) {
                if (((Enum<?>) constant).name().equals(s)) {
                    return constant;
                }
            }
        } else if (c == Character.class && s.length() == 1) {
            return s.charAt(0);
        }
        return c == char[].class ? s.toCharArray() : c == StringBuffer.class ? new StringBuffer(s) : new StringBuilder(s);
    }

    private Object sequence(Literal x, Type type, Class<?> c) throws Mismatch, ReflectiveOperationException {
        if (c.isArray()) {
            cost += 2;
            Type element = type instanceof GenericArrayType generic ? generic.getGenericComponentType() : c.getComponentType();
            Object array = Array.newInstance(c.getComponentType(), x.items().size());
            for (int i = 0; i < x.items().size(); i++) {
                Array.set(array, i, convert(x.items().get(i), element));
            }
            return array;
        }
        Collection<Object> items = x.kind() == Literal.Kind.SET ? new LinkedHashSet<>() : new ArrayList<>();
        if (!c.isInstance(items) && !Iterable.class.isAssignableFrom(c)) {
            return null;
        }
        for (Object item : x.items()) {
            items.add(convert(item, argument(type, 0)));
        }
        if (c == HashSet.class) {
            return new HashSet<>(items);
        } else if (c.isInstance(items)) {
            return items;
        }
        cost += STRETCH / 4;
        for (Class<?> known : List.of(c, ArrayList.class, LinkedHashSet.class, ArrayDeque.class, TreeSet.class)) {
            if (c.isAssignableFrom(known) && !Modifier.isAbstract(known.getModifiers())) {
                Object made = instantiate(known);
                Collection.class.getMethod("addAll", Collection.class).invoke(made, items);
                return made;
            }
        }
        return null;
    }

    private Object tuple(Literal x, Type type, Class<?> c) throws Mismatch, ReflectiveOperationException {
        int size = x.items().size();
        if (c == Map.Entry.class && size == 2) {
            return new java.util.AbstractMap.SimpleEntry<>(convert(x.items().get(0), argument(type, 0)), convert(x.items().get(1), argument(type, 1)));
        }
        Class<?> tuple = c;
        if (c == Object.class && size > 0 && size <= TUPLES.length && loader.getResource("org/javatuples/Tuple.class") != null) {
            tuple = loader.loadClass("org.javatuples." + TUPLES[size - 1]);
        }
        if (!tuple.isRecord() && !tuple.getName().startsWith("org.javatuples.")) {
            return sequence(x, type, c);
        }
        for (Constructor<?> constructor : tuple.isRecord() ? new Constructor<?>[] {canonical(tuple)} : tuple.getConstructors()) {
            if (constructor.getParameterCount() == size) {
                Object[] parts = new Object[size];
                for (int i = 0; i < size; i++) {
                    parts[i] = convert(x.items().get(i), tuple.isRecord() ? tuple.getRecordComponents()[i].getGenericType() : argument(type, i));
                }
                return constructor.newInstance(parts);
            }
        }
        return null;
    }

    private Object map(List<Object> items, Type type, Class<?> c) throws Mismatch, ReflectiveOperationException {
        Map<Object, Object> map = c == HashMap.class ? new HashMap<>() : new LinkedHashMap<>();
        if (!c.isInstance(map) && !Map.class.isAssignableFrom(c)) {
            return null;
        }
        for (int i = 0; i < items.size(); i += 2) {
            map.put(convert(items.get(i), argument(type, 0)), convert(items.get(i + 1), argument(type, 1)));
        }
        if (c.isInstance(map)) {
            return map;
        }
        Object made = c.isInterface() ? new TreeMap<>() : instantiate(c);
        Map.class.getMethod("putAll", Map.class).invoke(made, map);
        return made;
    }

    /** Builds a record from its components, or another object by setting its fields. */
    private Object object(List<Object> items, Class<?> c) throws Mismatch, ReflectiveOperationException {
        Map<Object, Object> fields = new LinkedHashMap<>();
        for (int i = 0; i < items.size(); i += 2) {
            fields.put(((Literal) items.get(i)).scalar(), items.get(i + 1));
        }
        if (c.isRecord()) {
            List<Object> parts = new ArrayList<>();
            for (RecordComponent component : c.getRecordComponents()) {
                parts.add(convert(fields.remove(component.getName()), component.getGenericType()));
            }
            return fields.isEmpty() ? canonical(c).newInstance(parts.toArray()) : null;
        }
        Object made = instantiate(c);
        for (Field field : Capture.fieldsOf(c)) {
            if (fields.containsKey(field.getName())) {
                field.set(made, convert(fields.remove(field.getName()), field.getGenericType()));
            }
        }
        return fields.isEmpty() ? made : null;
    }

    private static Constructor<?> canonical(Class<?> record) throws NoSuchMethodException {
        RecordComponent[] components = record.getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        for (int i = 0; i < types.length; i++) {
            types[i] = components[i].getType();
        }
        Constructor<?> constructor = record.getDeclaredConstructor(types);
        constructor.trySetAccessible();
        return constructor;
    }

    private static Object instantiate(Class<?> c) throws ReflectiveOperationException {
        Constructor<?> constructor = c.getDeclaredConstructor();
        constructor.trySetAccessible();
        return constructor.newInstance();
    }
}
