// Prints the files and lines that refer to each definition of $QUESTION, by TypeScript's language service.
const fs = require("fs");
const path = require("path");
const ts = require(path.join(process.argv[2], "typescript"));

const { files, places, members } = JSON.parse(fs.readFileSync(process.env.QUESTION, "utf8"));
function pathOptions() {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  const { paths, baseUrl, pathsBasePath } = ts.getParsedCommandLineOfConfigFile(path.resolve("tsconfig.json"), {}, host)?.options ?? {};
  return { paths, baseUrl, pathsBasePath };
}
const paths = pathOptions();
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getScriptFileNames: () => files.map((file) => path.resolve(file)),
  getProjectVersion: () => "1",
  getScriptVersion: () => "1",
  getScriptSnapshot: (file) => (fs.existsSync(file) ? ts.ScriptSnapshot.fromString(ts.sys.readFile(file)) : undefined),
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  getCompilationSettings: () => ({
    allowJs: true,
    jsx: ts.JsxEmit.Preserve,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    target: ts.ScriptTarget.ESNext,
    strict: true,
    ...paths,
  }),
});
const source = (file) => service.getProgram().getSourceFile(file);
// The service also follows links in documentation comments, which are no uses.
const isCode = ({ fileName, textSpan }) => !ts.isInComment(source(fileName), textSpan.start);

const lineOf = (file, position) => [path.relative(".", file), source(file).getLineAndCharacterOfPosition(position).line];

function references(place) {
  const file = path.resolve(place.path);
  const found = service.getReferencesAtPosition(file, source(file).getPositionOfLineAndCharacter(place.line, place.column));
  return (found ?? []).filter(isCode).map((reference) => lineOf(reference.fileName, reference.textSpan.start));
}

// A member's references include those of every member that it overrides, so each word is asked for its definition.
function memberUses() {
  const checker = service.getProgram().getTypeChecker();
  const meanings = new Map(places.map((place) => [place.word, []]));
  for (const file of files.map((name) => path.resolve(name))) {
    const visit = (node) => {
      const isIndex = ts.isStringLiteral(node) && (ts.isElementAccessExpression(node.parent) || ts.isIndexedAccessTypeNode(node.parent.parent));
      if ((ts.isIdentifier(node) || isIndex) && meanings.has(node.text)) {
        const isDeclared = node.parent.name === node && (ts.isClassElement(node.parent) || ts.isTypeElement(node.parent));
        if (!isDeclared || ts.isObjectLiteralExpression(node.parent.parent)) {
          const defined = (service.getDefinitionAtPosition(file, node.getStart()) ?? []).map((one) => lineOf(one.fileName, one.textSpan.start));
          // For a call, the service names only the overload that is chosen.
          const overloads = (checker.getSymbolAtLocation(node)?.declarations ?? []).map((one) => lineOf(one.getSourceFile().fileName, (one.name ?? one).getStart()));
          const [at, meant] = [lineOf(file, node.getStart()), [...defined, ...overloads]];
          // An attribute, or a name in a pattern, that is its own only definition belongs to something of unknown type.
          const isKey = ts.isJsxAttribute(node.parent) || ts.isBindingElement(node.parent);
          const isUnknown = isKey && meant.every((one) => `${one}` === `${at}`);
          meanings.get(node.text).push([at, isUnknown ? [] : meant]);
        }
      }
      ts.forEachChild(node, visit);
    };
    if (source(file)) visit(source(file));
  }
  const isAt = (place) => ([file, line]) => file === place.path && line === place.line;
  return places.map((place) => meanings.get(place.word).filter(([, meant]) => !meant.length || meant.some(isAt(place))).map(([at, meant]) => [...at, meant.length > 0]));
}

console.log(JSON.stringify(members ? memberUses() : places.map(references)));
