import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Prepares a directory of classes for Animal Sniffer, which trusts every call on a class of the app.
 *
 * <p>A service that calls its inherited startForeground would pass unchecked, so such calls are rewritten to name the
 * superclass outside the app. The class path must hold the app, its libraries and Android.
 */
class Rebinder {
    static final ClassFile FORMAT = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);
    static Path app;

    public static void main(String[] arguments) throws IOException {
        app = Path.of(arguments[0]);
        try (var files = Files.walk(app)) {
            for (var file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
                var transform = ClassTransform.transformingMethodBodies(Rebinder::rebind);
                Files.write(file, FORMAT.transformClass(FORMAT.parse(file), transform));
            }
        }
    }

    static void rebind(CodeBuilder code, CodeElement element) {
        if (element instanceof InvokeInstruction call && !call.isInterface()) {
            var owner = inheritedFrom(call.owner().asInternalName(), call).map(ClassDesc::ofInternalName);
            var name = call.name().stringValue();
            code.invoke(call.opcode(), owner.orElse(call.owner().asSymbol()), name, call.typeSymbol(), false);
        } else {
            code.with(element);
        }
    }

    /** The nearest superclass outside the app, if the method comes from there. */
    static Optional<String> inheritedFrom(String name, InvokeInstruction call) {
        if (!Files.exists(app.resolve(name + ".class"))) {
            return has(name, call) ? Optional.of(name) : Optional.empty();
        }
        return read(name)
                .filter(model -> !declares(model, call))
                .flatMap(Rebinder::parent)
                .flatMap(parent -> inheritedFrom(parent, call));
    }

    static boolean has(String name, InvokeInstruction call) {
        return read(name)
                .map(model -> declares(model, call) || parent(model).map(parent -> has(parent, call)).orElse(false))
                .orElse(false);
    }

    static boolean declares(ClassModel model, InvokeInstruction call) {
        return model.methods().stream()
                .anyMatch(method -> method.methodName().equals(call.name()) && method.methodType().equals(call.type()));
    }

    static Optional<String> parent(ClassModel model) {
        return model.superclass().map(entry -> entry.asInternalName());
    }

    static Optional<ClassModel> read(String name) {
        try (var stream = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return stream == null ? Optional.empty() : Optional.of(FORMAT.parse(stream.readAllBytes()));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
