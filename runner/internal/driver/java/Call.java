package srmlab;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A method or constructor with converted arguments. It has guessed if a parameter's type did not decide one. */
record Call(Executable callee, Object[] arguments, int cost, boolean guessed) {
    /** Gathering arguments into an array is the last resort, as it is in Java. */
    private static final int GATHERING = 1 << 20;

    /** Chooses the overload that the inputs fit best. */
    static Call choose(List<Executable> candidates, String name, Class<?> owner, Object[] inputs, Loader loader) throws NoSuchMethodException {
        Call best = null;
        int fitting = 0;
        String mismatch = null;
        for (Executable callee : candidates) {
            for (boolean gather : new boolean[] {false, true}) {
                int count = callee.getParameterCount();
                if (gather ? !callee.isVarArgs() || inputs.length < count - 1 : inputs.length != count) {
                    continue;
                }
                try {
                    Call call = bind(callee, gather ? gathered(inputs, count) : inputs, new Conversion(loader, owner), gather ? GATHERING : 0);
                    best = best == null || call.beats(best) ? call : best;
                    fitting++;
                } catch (Conversion.Mismatch e) {
                    // Reflection lists methods in no fixed order, and the message must not depend on it.
                    mismatch = mismatch == null || e.getMessage().compareTo(mismatch) < 0 ? e.getMessage() : mismatch;
                }
            }
        }
        if (best != null) {
            return fitting > 1 ? new Call(best.callee, best.arguments, best.cost, true) : best;
        }
        if (mismatch != null) {
            throw new IllegalArgumentException(name + ": " + mismatch);
        }
        throw new NoSuchMethodException(owner.getSimpleName() + " has no " + name + (candidates.isEmpty() ? "" : " for " + inputs.length + " arguments"));
    }

    private static Object[] gathered(Object[] inputs, int count) {
        Object[] all = Arrays.copyOf(inputs, count);
        all[count - 1] = new Literal(Literal.Kind.LIST, null, new ArrayList<>(Arrays.asList(inputs).subList(count - 1, inputs.length)));
        return all;
    }

    private static Call bind(Executable callee, Object[] inputs, Conversion conversion, int penalty) throws Conversion.Mismatch {
        Type[] types = callee.getGenericParameterTypes();
        if (types.length != inputs.length) {
            types = callee.getParameterTypes(); // a constructor with implicit parameters
        }
        Object[] arguments = new Object[inputs.length];
        for (int i = 0; i < inputs.length; i++) {
            arguments[i] = conversion.convert(inputs[i], types[i]);
        }
        return new Call(callee, arguments, conversion.cost + penalty, conversion.guessed);
    }

    private boolean beats(Call other) {
        if (cost != other.cost) {
            return cost < other.cost;
        }
        boolean narrower = isNarrowerThan(other);
        return narrower != other.isNarrowerThan(this) ? narrower : callee.toString().compareTo(other.callee.toString()) < 0;
    }

    private boolean isNarrowerThan(Call other) {
        Class<?>[] mine = callee.getParameterTypes();
        Class<?>[] theirs = other.callee.getParameterTypes();
        for (int i = 0; i < Math.min(mine.length, theirs.length); i++) {
            if (!theirs[i].isAssignableFrom(mine[i])) {
                return false;
            }
        }
        return true;
    }

    /** Returns what was passed for an input, which may be inside the array of a variable-arity call. */
    Object passed(int input) {
        int last = arguments.length - 1;
        return cost >= GATHERING && input >= last ? java.lang.reflect.Array.get(arguments[last], input - last) : arguments[input];
    }

    Object invoke(Object target) throws ReflectiveOperationException {
        return callee instanceof Method method ? method.invoke(target, arguments) : ((Constructor<?>) callee).newInstance(arguments);
    }
}
