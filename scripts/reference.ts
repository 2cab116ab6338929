import { writeFileSync } from 'node:fs';
import { openApiDocument } from '../proxy-core/admin/openapi';
import { KIND_INFOS } from '../proxy-core/backends/kinds';
import { buildProgram } from '../proxy-core/cli/program';
import { cliPage } from '../proxy-core/cli/reference';
import { configJsonSchema, variablesPage } from '../proxy-core/config/reference';

writeFileSync('config.schema.json', JSON.stringify(configJsonSchema(KIND_INFOS.map((kind) => kind.id)), null, 2));
writeFileSync('docs/reference/variables.md', variablesPage());
writeFileSync('docs/reference/cli.md', cliPage(buildProgram()));
writeFileSync('docs/reference/openapi.json', JSON.stringify(openApiDocument()));
