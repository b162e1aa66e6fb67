import com.android.tools.r8.D8;

/** Runs D8 once for each file of arguments. One JVM does them all, since warming up takes longer than a small run. */
class Dexer {
    public static void main(String[] files) {
        for (var file : files) {
            D8.main(new String[] {"@" + file});
        }
    }
}
