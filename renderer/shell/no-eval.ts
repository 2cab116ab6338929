import { config } from 'zod';

// zod tries `new Function` as each object schema is made, which the content security policy reports.
config({ jitless: true });
