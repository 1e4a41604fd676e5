import * as z from 'zod';
import { showPath } from '../../base/data/json';
import { TYPES } from '../../base/data/read-schema';
import { startOf } from '../../base/text/finding';
import { suggestion } from '../../base/text/suggest';
import { messageOf, sentence } from '../../base/text/wording';
import type { DomainDefinition } from '../../world/module-api';
import type { ModulePlaces } from '../../world/module-domain';
import type { SuiteLoader } from '../loader';
import { effect, toolName } from '../schema/domain';
import type { ModuleSystem } from './module-system';

const code = z.custom((value) => typeof value === 'function', 'This must be a function');
const paths = z.array(z.string()).optional();
const map = z.record(z.string(), z.unknown());

const tool = z.strictObject({
  description: z.string().optional(),
  parameters: z
    .union(
      [
        z.looseObject({ type: z.literal('object'), properties: map }),
        z.record(z.string(), z.union([z.enum(TYPES), map])),
      ],
      'Each parameter needs a type such as "string", or a JSON Schema',
    )
    .optional(),
  effect: effect.optional(),
  confirm: z.boolean().optional(),
  identifies: z.union([z.boolean(), code], 'This must be true, false or a function').optional(),
  public: z.boolean().optional(),
  lenient: z.boolean().optional(),
  run: code,
});
const tools = z.record(toolName, tool).optional();

const definitionSchema = z.strictObject({
  state: map.default({}),
  load: code.optional(),
  tools,
  user_tools: tools,
  functions: z.record(z.string(), code).optional(),
  sync: code.optional(),
  compare: z.strictObject({ ignore: paths, unordered: paths }).optional(),
});

/** Checks what a domain module exports, since nothing has checked its types. */
export function checkModule(
  loader: SuiteLoader,
  modules: ModuleSystem,
  file: string,
  exported: unknown,
): { definition: DomainDefinition<unknown>; places: ModulePlaces } | undefined {
  const places: ModulePlaces = {
    of: (name) => (name && modules.placeOfKey(name)) || startOf(file),
    ofError: (thrown) => modules.placeOf(thrown),
  };
  const refuse = (message: string, key?: string) =>
    loader.refuse(places.of(key), 'module', sentence(message));

  const parsed = definitionSchema.safeParse(exported);
  for (const issue of parsed.error?.issues ?? []) {
    const { message, key } = describe(issue);
    refuse(message, key);
  }
  if (!parsed.success) return undefined;
  if (!parsed.data.tools && !parsed.data.user_tools) {
    return refuse(`${file} must export a domain: export default defineDomain({ state, tools })`);
  }
  try {
    const state: unknown = JSON.parse(JSON.stringify(parsed.data.state, onlyJson));
    return { definition: { ...parsed.data, state } as DomainDefinition<unknown>, places };
  } catch (thrown) {
    return refuse(`The state must be JSON: ${messageOf(thrown).split('\n')[0]}`, 'state');
  }
}

/** What is wrong with the export, and the key at which to underline it. */
function describe(issue: z.core.$ZodIssue): { message: string; key: string | undefined } {
  const path = issue.path.map(String);
  const subject = showPath(path) || 'The default export';
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const known = Object.keys(path.length === 0 ? definitionSchema.shape : tool.shape);
    return { message: `${subject}: Unknown key "${key}". ${suggestion(key, known)}`, key };
  }
  // Of a bad key, zod says only that it is invalid, and keeps the cause inside.
  const [cause = issue] = issue.code === 'invalid_key' ? issue.issues : [];
  return { message: `${subject}: ${cause.message}`, key: path.slice(0, 2).at(-1) };
}

function onlyJson(key: string, value: unknown): unknown {
  if (value instanceof Map || value instanceof Set)
    throw new Error(`"${key}" is a ${value.constructor.name}`);
  return value;
}
