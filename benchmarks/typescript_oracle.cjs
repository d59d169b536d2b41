// Prints the compiler's [importer, imported] pairs: node typescript_oracle.cjs NODE_MODULES ROOT
// The files to read come as JSON in ROOT-relative paths, from the file that $FILES names.
const fs = require("fs");
const path = require("path");
const [modules, root] = process.argv.slice(2);
const ts = require(path.join(modules, "typescript"));

const groups = new Map();
for (const name of JSON.parse(fs.readFileSync(process.env.FILES, "utf8"))) {
  const file = path.join(root, name);
  const config = ts.findConfigFile(path.dirname(file), (each) => each.startsWith(root) && fs.existsSync(each));
  if (!groups.has(config)) groups.set(config, []);
  groups.get(config).push(file);
}

const edges = [];
const relative = (file) => path.relative(root, file).replaceAll(path.sep, "/");
for (const [config, files] of groups) {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  const own = config ? ts.getParsedCommandLineOfConfigFile(config, {}, host).options : {};
  const defaults = own.module ? {} : { module: ts.ModuleKind.Preserve };
  const options = { ...defaults, ...own, allowJs: true, resolveJsonModule: true, noLib: true, types: [] };
  const program = ts.createProgram(files, options);
  for (const file of files) {
    const source = program.getSourceFile(file);
    if (!source) continue;
    const add = (target) => target && edges.push([relative(file), relative(target)]);
    program.forEachResolvedModule((found) => add(found.resolvedModule?.resolvedFileName), source);
    for (const each of source.referencedFiles) add(ts.resolveTripleslashReference(each.fileName, file));
  }
}
console.log(JSON.stringify(edges));
