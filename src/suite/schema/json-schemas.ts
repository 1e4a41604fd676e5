import { jsonSchemaOf } from '../yaml/validate';
import { configSchema } from './config';
import { domainSchema } from './domain';
import { personaSchema } from './persona';
import { taskFileSchema } from './task';

/** What schemas/ must hold, by file name. `npm run schemas` writes it there. */
export function jsonSchemas(): Record<string, string> {
  const all = {
    rehearse: configSchema,
    domain: domainSchema,
    task: taskFileSchema,
    persona: personaSchema,
  };
  return Object.fromEntries(
    Object.entries(all).map(([name, schema]) => [
      `${name}.schema.json`,
      `${JSON.stringify(jsonSchemaOf(schema), null, 2)}\n`,
    ]),
  );
}
