import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { API, ModuleKind, SymbolFlags, type Type } from 'typescript/sync';
import { type JsonSchema, TypeSchemas } from './type-schemas';

const OPERATIONS_FILE = resolve('proxy-core/admin/operations/index.ts');
const CONTRACT_FOLDER = resolve('proxy-core/contract');

/** Asks the compiler for the type of each route's answer. The screens use the same types. */
export function answerSchemas(): { byRoute: Map<string, JsonSchema>; components: Record<string, JsonSchema> } {
  const contract = readdirSync(CONTRACT_FOLDER).flatMap((file) =>
    file.endsWith('.test.ts') ? [] : resolve(CONTRACT_FOLDER, file),
  );
  const api = new API();
  try {
    const { checker } = api
      .createProgram([OPERATIONS_FILE, ...contract], { strict: true, module: ModuleKind.Preserve })
      .getProject();
    const exportsOf = (file: string) => {
      const module = checker.getSymbolOfSourceFile(file);
      return module ? checker.getExportsOfModule(module) : [];
    };
    const fieldsOf = (type: Type | undefined) =>
      new Map(type?.getProperties().map((field) => [field.name, checker.getTypeOfSymbol(field)]));

    const named = contract
      .flatMap(exportsOf)
      .filter(({ flags }) => flags & (SymbolFlags.Interface | SymbolFlags.TypeAlias));
    const schemas = new TypeSchemas(
      checker,
      new Map(named.map((symbol) => [checker.getDeclaredTypeOfSymbol(symbol).id, symbol.name])),
    );
    const operations = exportsOf(OPERATIONS_FILE).find(({ name }) => name === 'OPERATIONS');
    const byRoute = new Map<string, JsonSchema>();
    for (const routes of fieldsOf(operations && checker.getTypeOfSymbol(operations)).values()) {
      for (const [route, operation] of fieldsOf(routes)) {
        const answer = fieldsOf(fieldsOf(operation).get('answer')).get('type');
        if (answer) byRoute.set(route, schemas.of(answer.getNonNullableType()));
      }
    }
    return { byRoute, components: schemas.components };
  } finally {
    api.close();
  }
}
