import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/** Writes a jar without a manifest, of small classes and {@link Load}. Arguments: the jar, and how many classes. */
public class ManyClasses {
    public static void main(String[] args) throws Exception {
        try (var jar = new JarOutputStream(new java.io.BufferedOutputStream(Files.newOutputStream(Path.of(args[0]))))) {
            jar.putNextEntry(new JarEntry("Load.class"));
            jar.write(ManyClasses.class.getResourceAsStream("/Load.class").readAllBytes());
            for (int i = 0; i < Integer.parseInt(args[1]); i++) {
                jar.putNextEntry(new JarEntry("p" + i / 100 + "/C" + i + ".class"));
                jar.write(ClassFile.of().build(ClassDesc.of("p" + i / 100, "C" + i), type -> type
                        .withField("field", ConstantDescs.CD_int, ClassFile.ACC_STATIC)
                        .withMethodBody("<clinit>", ConstantDescs.MTD_void, ClassFile.ACC_STATIC, code -> code.return_())));
            }
        }
    }
}

/** Loads and initializes as many of the classes as its argument says. */
class Load {
    public static void main(String[] args) throws Exception {
        for (int i = 0; i < Integer.parseInt(args[0]); i++) Class.forName("p" + i / 100 + ".C" + i);
    }
}
