import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

/**
 * Reads source paths from standard input, and prints what javac binds each import to, and each type that the code names
 * in full: FILE, a tab, FILE.
 */
public class JavacImports {
    public static void main(String[] arguments) throws Exception {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, null)
                .getJavaFileObjectsFromStrings(new String(System.in.readAllBytes()).lines().toList());
        var task = (JavacTask) compiler.getTask(null, null, ignored -> {}, List.of("-proc:none"), null, files);
        var units = task.parse();
        var trees = Trees.instance(task);
        // Entering the declarations binds the imports. Missing libraries only matter to method bodies.
        task.getElements().getTypeElement("java.lang.Object");
        for (var unit : units) {
            for (var each : unit.getImports()) {
                var name = (MemberSelectTree) each.getQualifiedIdentifier();
                boolean wildcard = name.getIdentifier().contentEquals("*");
                Tree named = wildcard || each.isStatic() ? name.getExpression() : name;
                var element = trees.getElement(trees.getPath(unit, named));
                if (element == null) continue;
                boolean whole = element instanceof PackageElement;
                for (var member : whole ? element.getEnclosedElements() : List.of(element)) {
                    var path = trees.getPath(member);
                    if (path == null) continue;
                    var file = Path.of(path.getCompilationUnit().getSourceFile().getName());
                    System.out.println(unit.getSourceFile().getName() + "\t" + (whole ? file.getParent() : file));
                }
            }
            new TreeScanner<Void, Void>() {
                @Override
                public Void visitMemberSelect(MemberSelectTree name, Void unused) {
                    var type = task.getElements().getTypeElement(name.toString());
                    var path = type == null ? null : trees.getPath(type);
                    if (path != null) {
                        var file = path.getCompilationUnit().getSourceFile().getName();
                        System.out.println(unit.getSourceFile().getName() + "\t" + file);
                    }
                    return super.visitMemberSelect(name, unused);
                }
            }.scan(unit.getTypeDecls(), null);
        }
    }
}
