import { writeFileSync } from 'node:fs';
import { jsonSchemas } from '../src/suite/schema/json-schemas';

for (const [name, text] of Object.entries(jsonSchemas())) writeFileSync(`schemas/${name}`, text);
