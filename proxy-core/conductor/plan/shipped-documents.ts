import { z } from 'zod';
import classes from '../../../resources/conductor/classes.json';
import packages from '../../../resources/conductor/packages.json';
import shapes from '../../../resources/conductor/shapes.json';
import { packagesSchema, routerSchema, shapesSchema } from '../../contract/plan';

/** A document's file may leave out whatever it does not change. */
function over<Value>(shipped: object, schema: z.ZodType<Value>): z.ZodType<Value> {
  return z
    .looseObject({})
    .transform((given): unknown => ({ ...shipped, ...given }))
    .pipe(schema);
}

// The shipped texts are lists of lines, so that they can be read in their file.
const joined = Object.entries(packages).map(([id, fields]) => [id, { ...fields, text: fields.text.join('\n') }]);

export const routerDocumentSchema = over({ classes }, routerSchema);
export const packagesDocumentSchema = over({ packages: Object.fromEntries(joined) }, packagesSchema);
export const shapesDocumentSchema = over({ shapes }, shapesSchema);
