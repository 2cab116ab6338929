import { type Checker, SymbolFlags, type Type, TypeFlags } from 'typescript/sync';
import type { z } from 'zod';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

const PRIMITIVES = [
  [TypeFlags.String | TypeFlags.TemplateLiteral, 'string'],
  [TypeFlags.Number, 'number'],
  [TypeFlags.Null, 'null'],
] as const;

/** Writes TypeScript types as JSON Schema, with their comments. An object type with a name becomes a component. */
export class TypeSchemas {
  readonly components: Record<string, JsonSchema> = {};

  constructor(
    private readonly checker: Checker,
    /** By type id. */
    private readonly names: ReadonlyMap<number, string>,
  ) {}

  of(type: Type): JsonSchema {
    if (type.flags & TypeFlags.Unknown) return {};
    const primitive = PRIMITIVES.find(([flags]) => type.flags & flags);
    if (primitive) return { type: primitive[1] };
    if (type.isUnionType()) return this.union(type.getTypes());
    if (type.isLiteralType()) return this.union([type]);
    if (type.isTypeReference() && (this.checker.isArrayType(type) || this.checker.isTupleType(type))) {
      const items = this.checker.getTypeArguments(type).map((item) => this.of(item));
      return { type: 'array', ...(type.isTupleType() ? { prefixItems: items } : { items: items[0] }) };
    }
    if (!type.isObjectType() && !type.isIntersectionType())
      throw new Error(`JSON has no ${this.checker.typeToString(type)}.`);
    const name = this.names.get(type.id);
    if (!name) return this.object(type);
    this.components[name] ??= this.object(type);
    return { $ref: `#/components/schemas/${name}` };
  }

  private union(members: readonly Type[]): JsonSchema {
    const values = members.flatMap((member) =>
      member.isLiteralType() ? (member.value as string | number | boolean) : [],
    );
    const isBoolean = values.includes(true) && values.includes(false);
    const listed = values.filter((value) => !(isBoolean && typeof value === 'boolean')).sort();
    const others = members.filter((member) => !member.isLiteralType() && !(member.flags & TypeFlags.Undefined));
    const choices: JsonSchema[] = [
      ...(listed.length > 0 ? [{ enum: listed }] : []),
      ...(isBoolean ? [{ type: 'boolean' as const }] : []),
      ...others.map((member) => this.of(member)),
    ];
    if (choices.length === 1) return choices[0] ?? {};
    const arePrimitive = choices.every((choice) => Object.keys(choice).join() === 'type');
    return arePrimitive
      ? ({ type: choices.map(({ type }) => type).reverse() } as unknown as JsonSchema)
      : { anyOf: choices };
  }

  private object(type: Type): JsonSchema {
    const fields = type.getProperties();
    const properties = fields.map((field) => {
      const description = field.getDocumentationComment(this.checker).replace(/\s+/g, ' ').trim();
      return [field.name, { ...this.of(this.checker.getTypeOfSymbol(field)), ...(description && { description }) }];
    });
    const required = fields.filter(({ flags }) => !(flags & SymbolFlags.Optional)).map(({ name }) => name);
    const others = type.getStringIndexType();
    return {
      type: 'object',
      ...(fields.length > 0 && { properties: Object.fromEntries(properties), required }),
      ...(others && { additionalProperties: this.of(others) }),
    };
  }
}
