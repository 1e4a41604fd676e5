import domainSchema from '../../../schemas/domain.schema.json';
import personaSchema from '../../../schemas/persona.schema.json';
import configSchema from '../../../schemas/rehearse.schema.json';
import rulesSchema from '../../../schemas/rules.schema.json';
import taskSchema from '../../../schemas/task.schema.json';
import type { Path } from '../../base/data/json';
import { type JsonSchema, schemaAt } from '../../base/data/json-schema';
import type { FileKind } from '../../suite/find';
import type { Outline } from '../worker/outline';
import type { Cursor } from './cursor';

// The generated schemas stand in for zod here, which keeps it out of the extension host.
const SCHEMAS = {
  config: configSchema,
  domain: domainSchema,
  task: taskSchema,
  persona: personaSchema,
  rules: rulesSchema,
} as Record<FileKind, JsonSchema>;

export interface Place {
  kind: FileKind;
  outline: Outline;
}

export type Reference = 'tool' | 'persona' | 'rule' | 'file';

/** Paths with their list indexes left out, and what a value there names. */
const REFERENCES: readonly (readonly [FileKind, RegExp, Reference])[] = [
  [
    'task',
    /^(tasks\.)?(user\.(script|opening)\.)?expect\.(actions|calls|order|never)(\.tool)?$/,
    'tool',
  ],
  ['task', /^(tasks\.)?persona$/, 'persona'],
  ['task', /^(tasks\.)?expect\.keeps$/, 'rule'],
  ['config', /^sweep\.personas$/, 'persona'],
  ['config', /^(prompt|domain)$/, 'file'],
  ['domain', /^(state|import)$/, 'file'],
];

const keysOf = (path: Path) => path.filter((key) => typeof key === 'string').join('.');

/** What kind of thing the value at `path` names, if it is a name. */
export function referenceAt(kind: FileKind, path: Path): Reference | undefined {
  return REFERENCES.find(([own, pattern]) => own === kind && pattern.test(keysOf(path)))?.[2];
}

export function referenceOf(kind: FileKind, { path, on }: Cursor): Reference | undefined {
  if (on === 'value') return referenceAt(kind, path);
  return kind === 'task' && /^(tasks\.)?mocks$/.test(keysOf(path)) ? 'tool' : undefined;
}

/** The tool whose arguments the cursor is among. */
export function toolAround({ outline }: Place, { path, tool }: Cursor) {
  return path.includes('args') ? outline.tools.find(({ info }) => info.name === tool) : undefined;
}

/** Inside a call's `args` this is the tool's own schema. */
export function schemaOf(place: Place, cursor: Cursor): JsonSchema | undefined {
  const { path } = cursor;
  const tool = toolAround(place, cursor);
  if (tool) return schemaAt(tool.info.parameters, path.slice(path.indexOf('args') + 1));
  const isBareList = place.kind === 'rules' && typeof path[0] === 'number';
  return schemaAt(SCHEMAS[place.kind], isBareList ? ['rules', ...path] : path);
}
