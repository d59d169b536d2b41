// Prints the files that refer to each definition of $QUESTION, by TypeScript's language service.
const fs = require("fs");
const path = require("path");
const ts = require(path.join(process.argv[2], "typescript"));

const { files, places } = JSON.parse(fs.readFileSync(process.env.QUESTION, "utf8"));
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getScriptFileNames: () => files.map((file) => path.resolve(file)),
  getScriptVersion: () => "1",
  getScriptSnapshot: (file) => (fs.existsSync(file) ? ts.ScriptSnapshot.fromString(ts.sys.readFile(file)) : undefined),
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  getCompilationSettings: () => ({
    allowJs: true,
    jsx: ts.JsxEmit.Preserve,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    target: ts.ScriptTarget.ESNext,
  }),
});
const source = (file) => service.getProgram().getSourceFile(file);
// The service also follows links in documentation comments, which are no uses.
const isCode = ({ fileName, textSpan }) => !ts.isInComment(source(fileName), textSpan.start);

const answers = places.map((place) => {
  const file = path.resolve(place.path);
  const found = service.getReferencesAtPosition(file, source(file).getPositionOfLineAndCharacter(place.line, place.column));
  return (found ?? []).filter(isCode).map((reference) => path.relative(".", reference.fileName));
});
console.log(JSON.stringify(answers));
