import { z } from 'zod';
import { backendInputSchema } from '../../proxy-core/admin/operations/configuration';
import { modelSettingsSchema, ruleSchema, settingsSchema, userFieldsSchema } from '../../proxy-core/contract/config';

/** The content of `config.schema.json`: what may be sent for each part of the configuration. */
export function configJsonSchema(): object {
  const schema = z.object({
    backend: backendInputSchema,
    model: modelSettingsSchema,
    rule: ruleSchema,
    user: userFieldsSchema,
    settings: settingsSchema,
  });
  return z.toJSONSchema(schema.partial().meta({ title: 'Tandem Dash configuration' }), { io: 'input' });
}
