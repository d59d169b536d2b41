// Prints the files and lines that refer to each definition, by javac. Members of one type with one name count as one.
// The argument is a folder with the lists `files` and `places`.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.tools.*;

class UsesOracle {
    record Member(Element owner, String name) {}

    public static void main(String[] arguments) throws Exception {
        var places = Files.readAllLines(Path.of(arguments[0], "places"));
        var paths = Files.readAllLines(Path.of(arguments[0], "files"));
        var root = Path.of("").toAbsolutePath();
        var options = new ArrayList<>(List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "1000000"));
        if (paths.contains("module-info.java")) {
            options.addAll(List.of("--patch-module", root.getFileName() + "=" + root));
        } else {
            paths.removeIf(path -> path.endsWith("module-info.java"));
        }
        var compiler = ToolProvider.getSystemJavaCompiler();
        var manager = compiler.getStandardFileManager(null, null, null);
        var task = (JavacTask) compiler.getTask(null, manager, problem -> {}, options, null, manager.getJavaFileObjectsFromStrings(paths));
        var units = task.parse();
        task.analyze();
        var trees = Trees.instance(task);
        var declared = new HashMap<String, Member>();
        var uses = new HashMap<Member, List<String>>();
        for (var unit : units) {
            var file = root.relativize(Path.of(unit.getSourceFile().toUri())).toString();
            var positions = trees.getSourcePositions();
            new TreePathScanner<Void, Void>() {
                long line(long position) {
                    return unit.getLineMap().getLineNumber(position) - 1;
                }

                Member member() {
                    var element = trees.getElement(getCurrentPath());
                    return element == null ? null : new Member(element.getEnclosingElement(), element.getSimpleName().toString());
                }

                void use(Tree tree) {
                    long end = positions.getEndPosition(unit, tree);
                    if (end > 0) {
                        uses.computeIfAbsent(member(), key -> new ArrayList<>()).add("[\"" + file + "\"," + line(end - 1) + "]");
                    }
                }

                void declare(Tree tree, Object name) {
                    long start = positions.getStartPosition(unit, tree), end = Math.max(start, positions.getEndPosition(unit, tree));
                    if (start >= 0 && getCurrentPath().getParentPath().getLeaf() instanceof ClassTree || tree instanceof ClassTree && start >= 0) {
                        for (long line = line(start); line <= line(end); line++) {
                            declared.put(file + "\t" + line + "\t" + name, member());
                        }
                    }
                }

                @Override public Void visitIdentifier(IdentifierTree tree, Void none) { use(tree); return null; }
                @Override public Void visitMemberSelect(MemberSelectTree tree, Void none) { use(tree); return super.visitMemberSelect(tree, none); }
                @Override public Void visitMemberReference(MemberReferenceTree tree, Void none) { use(tree); return super.visitMemberReference(tree, none); }
                @Override public Void visitMethod(MethodTree tree, Void none) { declare(tree, tree.getName()); return super.visitMethod(tree, none); }
                @Override public Void visitVariable(VariableTree tree, Void none) { declare(tree, tree.getName()); return super.visitVariable(tree, none); }
                @Override public Void visitClass(ClassTree tree, Void none) { declare(tree, tree.getSimpleName()); return super.visitClass(tree, none); }
            }.scan(unit, null);
        }
        uses.remove(null);
        System.out.println(places.stream().map(place -> uses.getOrDefault(declared.get(place), List.of()).toString()).collect(Collectors.toList()));
    }
}
