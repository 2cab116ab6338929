import { writeFileSync } from 'node:fs';
import { cliPage } from './reference/cli-page';
import { configJsonSchema } from './reference/config-schema';
import { openApiDocument } from './reference/openapi';
import { variablesPage } from './reference/variables-page';

writeFileSync('config.schema.json', JSON.stringify(configJsonSchema(), null, 2));
writeFileSync('docs/reference/variables.md', variablesPage());
writeFileSync('docs/reference/cli.md', cliPage());
writeFileSync('docs/reference/openapi.json', JSON.stringify(openApiDocument()));
