import ts from "typescript";
import { insert, type TextEdit } from "../../text/edit";
import { lineBreakOf } from "../../text/lines";

/** The name by which the file has one of TypeKro's exports, and the edit that imports it if it has none. */
export function importing(name: string, file: ts.SourceFile, from = "typekro"): { local: string; edits: TextEdit[] } {
  const imports = file.statements.filter(ts.isImportDeclaration);
  const named = imports.flatMap(({ importClause, moduleSpecifier }) => {
    const bindings = importClause?.phaseModifier ? undefined : importClause?.namedBindings;
    const isMain = ts.isStringLiteral(moduleSpecifier) && moduleSpecifier.text === from;
    return bindings && ts.isNamedImports(bindings) ? bindings.elements.map((element) => ({ element, isMain })) : [];
  });
  const present = named.find(
    ({ element, isMain }) => (isMain || from === "typekro") && (element.propertyName ?? element.name).text === name,
  );
  if (present) return { local: present.element.name.text, edits: [] };
  const first = named.find(({ isMain }) => isMain)?.element;
  const line = `import { ${name} } from '${from}';${lineBreakOf(file.text)}`;
  return {
    local: name,
    edits: [first ? insert(first.getStart(), `${name}, `) : insert(file.statements[0]?.getStart() ?? 0, line)],
  };
}
