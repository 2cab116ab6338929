import { writeFileSync } from 'node:fs';
import { KIND_INFOS } from '../proxy-core/backends/kinds';
import { configJsonSchema, variablesPage } from '../proxy-core/config/reference';

writeFileSync('config.schema.json', JSON.stringify(configJsonSchema(KIND_INFOS.map((kind) => kind.id)), null, 2));
writeFileSync('docs/variables.md', variablesPage());
