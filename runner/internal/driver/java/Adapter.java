package srmlab;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Matches the names in a sheet to what a system's source defines. */
final class Adapter {
    /** What {@link #methods} has found, by class and name. */
    private static final ClassValue<Map<String, List<Executable>>> METHODS = new ClassValue<>() {
        @Override
        protected Map<String, List<Executable>> computeValue(Class<?> type) {
            return new HashMap<>();
        }
    };

    final Loader loader;
    private final Loader.Code system;
    private List<Class<?>> classes;

    Adapter(Loader loader, Loader.Code system) {
        this.loader = loader;
        this.system = system;
    }

    /** Reports whether the source stands for a class of the class path or the JDK. */
    boolean isImported() {
        return system.subject != null;
    }

    private static String folded(String name) {
        return name.replace("_", "").toLowerCase(Locale.ROOT);
    }

    /** Returns the source's named classes: the top-level ones, the last first, and then the nested ones. */
    private List<Class<?>> classes() throws ClassNotFoundException {
        if (classes == null && isImported()) {
            classes = List.of(loader.loadClass(system.subject));
        } else if (classes == null) {
            List<Class<?>> found = new ArrayList<>();
            for (String name : system.files.keySet()) {
                Class<?> c = loader.loadClass(name);
                if (c.getEnclosingClass() == null) {
                    found.add(0, c);
                } else if (c.isMemberClass() && Modifier.isStatic(c.getModifiers())) {
                    found.add(c);
                }
            }
            classes = found;
        }
        return classes;
    }

    /** Returns the class that offers the most of the operations. On a tie, the one with the name wins. */
    Class<?> subject(String name, Set<String> operations) throws ClassNotFoundException {
        if (classes().size() == 1) {
            return classes().get(0);
        }
        Class<?> best = null;
        int most = -1;
        for (Class<?> c : classes()) {
            boolean concrete = !Modifier.isAbstract(c.getModifiers());
            int fit = (folded(c.getSimpleName()).equals(folded(name)) ? 1 : 0) + (concrete ? 2 : 0);
            for (String operation : operations) {
                List<Executable> offered = methods(c, operation);
                fit += !offered.isEmpty() && (concrete || allStatic(offered)) ? 4 : 0;
            }
            if (fit > most) {
                best = c;
                most = fit;
            }
        }
        if (best == null) {
            throw new ClassNotFoundException("the source defines no class");
        }
        return best;
    }

    /** Returns the classes in which to look for a static method: the subject, then the others. */
    List<Class<?>> owners(Class<?> subject) throws ClassNotFoundException {
        List<Class<?>> owners = new ArrayList<>(classes());
        owners.remove(subject);
        owners.add(0, subject);
        return owners;
    }

    /** Returns a class of the source, the class path or the JDK. */
    Class<?> helper(String name) throws ClassNotFoundException {
        for (Class<?> c : classes()) {
            if (name.equals(c.getSimpleName()) || name.equals(c.getCanonicalName())) {
                return c;
            }
        }
        int dot = name.lastIndexOf('.');
        String nested = dot < 0 ? name : name.substring(0, dot) + "$" + name.substring(dot + 1);
        for (String candidate : List.of(name, nested, "java.lang." + nested, "java.util." + nested, "java.math." + nested)) {
            try {
                return loader.loadClass(candidate);
            } catch (ClassNotFoundException e) {
                continue;
            }
        }
        throw new ClassNotFoundException(name);
    }

    static boolean allStatic(List<Executable> methods) {
        for (Executable method : methods) {
            if (!Modifier.isStatic(method.getModifiers())) {
                return false;
            }
        }
        return true;
    }

    static List<Executable> constructors(Class<?> c) {
        List<Executable> found = new ArrayList<>();
        for (Constructor<?> constructor : c.getDeclaredConstructors()) {
            if (isCallable(constructor)) {
                found.add(constructor);
            }
        }
        return found;
    }

    /** Returns the methods with the name, or else those that differ only in case and underscores. */
    static List<Executable> methods(Class<?> owner, String name) {
        Map<String, List<Executable>> known = METHODS.get(owner);
        if (!known.containsKey(name)) {
            known.put(name, List.copyOf(search(owner, name)));
        }
        return known.get(name);
    }

    private static List<Executable> search(Class<?> owner, String name) {
        List<Executable> exact = new ArrayList<>();
        List<Executable> alike = new ArrayList<>();
        Set<List<Object>> seen = new HashSet<>();
        String folded = folded(name);
        for (Class<?> c : ancestry(owner)) {
            for (Method method : c.getDeclaredMethods()) {
                // A bridge would take any Object, but the JDK has some methods in no other public form.
                boolean hidden = method.isSynthetic() && Loader.defined(c);
                if (!hidden && folded(method.getName()).equals(folded) && isCallable(method)
                        && seen.add(List.of(method.getName(), Arrays.asList(method.getParameterTypes())))) {
                    (method.getName().equals(name) ? exact : alike).add(method);
                }
            }
        }
        return exact.isEmpty() ? alike : exact;
    }

    /** Reports whether a class cannot be made without arguments, and has a static method for each operation. */
    static boolean isOnlyStatic(Class<?> c, Set<String> operations) {
        for (String operation : operations) {
            if (methods(c, operation).stream().noneMatch(method -> Modifier.isStatic(method.getModifiers()))) {
                return false;
            }
        }
        return !operations.isEmpty() && !isPlainlyConstructible(c);
    }

    static boolean isPlainlyConstructible(Class<?> c) {
        for (Executable constructor : constructors(c)) {
            if (constructor.getParameterCount() == 0 && !Modifier.isPrivate(constructor.getModifiers())) {
                return !Modifier.isAbstract(c.getModifiers());
            }
        }
        return false;
    }

    static List<Executable> staticOnes(List<Executable> methods, Class<?> owner) throws NoSuchMethodException {
        List<Executable> found = new ArrayList<>(methods);
        found.removeIf(method -> !Modifier.isStatic(method.getModifiers()));
        if (found.isEmpty()) {
            throw new NoSuchMethodException(methods.get(0).getName() + " needs an instance, and " + owner.getSimpleName() + " cannot be made without arguments");
        }
        return found;
    }

    private static List<Class<?>> ancestry(Class<?> owner) {
        List<Class<?>> all = new ArrayList<>();
        for (Class<?> c = owner; c != null; c = c.getSuperclass()) {
            all.add(c);
        }
        for (int i = 0; i < all.size(); i++) {
            Collections.addAll(all, all.get(i).getInterfaces());
        }
        return all;
    }

    private static boolean isCallable(Executable e) {
        return (Loader.defined(e.getDeclaringClass()) || Modifier.isPublic(e.getModifiers())) && e.trySetAccessible();
    }
}
