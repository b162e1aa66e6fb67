import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.Arrays;
import java.util.List;

/** Prints the same before and after a trip through dex. The argument names the part to run. */
public class Main {
    public static void main(String[] arguments) throws Exception {
        int one = arguments.length;
        switch (arguments[0]) {
            case "objects" -> objects(one);
            case "handlers" -> System.out.println(element(new int[one], one) + " " + remainder(one, one - 1));
            case "arrays" -> arrays(one);
            case "text" -> System.out.println(text(one, arguments[0]).hashCode());
            case "reflection" -> reflection();
            case "missing" -> System.out.println(Choice.name(one));
            case "marked" -> System.out.println(marked());
            default -> crash(one);
        }
    }

    static void objects(int one) {
        for (int n = 0; n < one + 2; n++) {
            Shape shape = n == 0 ? new Square() : n == 1 ? new Circle() : new Cube();
            System.out.println(shape.name() + shape.made + Named.plain(n) + shape.title());
        }
    }

    static int element(int[] array, int index) {
        try {
            return array[index];
        } catch (ArrayIndexOutOfBoundsException error) {
            return -1;
        }
    }

    static int remainder(int a, int b) {
        try {
            return a % b;
        } catch (ArithmeticException error) {
            return -2;
        }
    }

    static void arrays(int one) {
        long[] counter = {one};
        for (int n = 0; n < one + 2; n++) {
            System.out.println(next(counter));
        }
        System.out.println(Arrays.deepToString(new Object[] {
            new float[] {1.5f, 2, 3, 4}, new double[] {.5, 2, 3}, new boolean[] {true, false, true, true},
            new char[] {'a', '\uffff', 'c'}, new byte[] {-1, 2, 3}, new int[one][2]
        }).hashCode());
    }

    static long next(long[] counter) {
        return counter[0]++;
    }

    static String text(int number, String word) {
        return word.concat(Texts.LONG).concat(word).substring(number);
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Note {
        String value();

        int[] sizes() default {1, 2};
    }

    @Note("kept")
    class Member<T extends Number> {
        List<T> items;

        public String toString() {
            return Main.this.toString();
        }
    }

    static void reflection() throws Exception {
        class Local {}
        for (Class<?> type : List.of(Member.class, Local.class, new Object() {}.getClass())) {
            System.out.println(Arrays.asList(type.getSimpleName(), type.getDeclaringClass(), type.getEnclosingMethod()));
        }
        Note note = Member.class.getAnnotation(Note.class);
        System.out.println(note.value() + Arrays.toString(note.sizes()) + Main.class.getDeclaredClasses().length);
        System.out.println(Member.class.getDeclaredField("items").getGenericType());
        System.out.println(Member.class.getDeclaredField("this$0").isSynthetic());
    }

    static class Choice {
        static String name(int one) {
            Shape shape = one > 1 ? new Absent() : new Circle();
            return shape.name();
        }
    }

    static int marked() {
        return 0x12345678;
    }

    static void crash(int one) {
        if (one > 1) {
            System.out.println("never");
        }
        fail();
    }

    static void fail() {
        System.out.flush();
        throw new IllegalStateException("on purpose");
    }
}

interface Named {
    static String plain(int n) {
        return " number " + n;
    }

    default String title() {
        return " titled";
    }
}

abstract class Shape implements Named {
    static int count;
    int made = ++count;

    abstract String name();

    public String title() {
        return Named.super.title() + " twice";
    }
}

class Square extends Shape {
    String name() {
        return "square";
    }
}

class Cube extends Square {
    String name() {
        return "cube of " + super.name();
    }
}

class Circle extends Shape {
    String name() {
        return "circle";
    }
}

class Absent extends Shape {
    String name() {
        return "absent";
    }
}
