// Writes docs/reference.md from the commands' definitions and the schemas of a suite's files.

import type { Command, Option } from 'commander';
import type * as z from 'zod';
import { createProgram } from '../src/cli/program';
import { configSchema } from '../src/suite/schema/config';
import { domainSchema } from '../src/suite/schema/domain';
import { personaSchema } from '../src/suite/schema/persona';
import { taskSchema } from '../src/suite/schema/task';
import { jsonSchemaOf } from '../src/suite/yaml/validate';

type Schema = z.core.JSONSchema.JSONSchema;
type Row = string[];

const FILES = {
  'rehearse.yaml': configSchema,
  'Domain files': domainSchema,
  'Task files': taskSchema,
  'Persona files': personaSchema,
};

export function reference(): string {
  const listed = new Set<string>();
  const files = Object.entries(FILES).flatMap(([title, schema]) => [
    `## ${title}`,
    table(['Key', 'Meaning'], keyRows(jsonSchemaOf(schema), '', listed)),
  ]);
  return `${[
    '# Reference',
    '`npm run generate` writes this page from the source. Keys that several places share, such as those of a model, a tool, a call or a step, are listed at the first. [schemas/](../schemas) has them all as JSON Schema.',
    ...commandSections(),
    ...files,
  ].join('\n\n')}\n`;
}

function commandSections(): string[] {
  const commands = leavesOf(createProgram(() => {}));
  const takersOf = ({ flags, description }: Option) =>
    commands.filter(({ options }) =>
      options.some((other) => other.flags === flags && other.description === description),
    );
  const own = commands.flatMap((command) => [
    [`**${code(usageOf(command))}**`, command.description()],
    ...command.options.filter((option) => takersOf(option).length === 1).map(flagRow),
  ]);
  // A flag that is worded in several ways keeps the last, which is the commonest.
  const shared = new Map(
    commands
      .flatMap(({ options }) => options.filter((option) => takersOf(option).length > 1))
      .sort((a, b) => takersOf(a).length - takersOf(b).length)
      .map((option) => [option.long, flagRow(option)]),
  );
  return [
    '## Commands',
    'A suite is named by its folder or any path in it, and defaults to the current folder. A run is named by its id, the start of that, its file, or `last`. List several ids, tags or names with commas.',
    table(['Command, and its own flags', 'Meaning'], own),
    '### Shared flags',
    "A command's `--help` tells which of these it takes.",
    table(
      ['Flag', 'Meaning'],
      [...shared.values()].sort(([a = ''], [b = '']) => a.localeCompare(b)),
    ),
  ];
}

function leavesOf(command: Command): Command[] {
  return command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command];
}

function nameOf(command: Command): string {
  return command.parent?.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name();
}

function usageOf(command: Command): string {
  return `${nameOf(command)} ${command.usage().replace('[options] ', '')}`;
}

function flagRow({ long = '', mandatory, description }: Option): Row {
  return [code(long), mandatory ? `${description} (required)` : description];
}

/** A row for each described key. One whose definition is in `listed` already is left out. */
function keyRows(schema: unknown, prefix: string, listed: Set<string>): Row[] {
  const [object, step] = objectIn(schema) ?? [];
  return Object.entries(object?.properties ?? {}).flatMap(([name, value]) => {
    if (typeof value !== 'object' || !value.description) return [];
    const definition = JSON.stringify([name, value]);
    if (listed.has(definition)) return [];
    listed.add(definition);
    const key = prefix ? `${prefix}${step}.${name}` : name;
    return [[code(key), meaningOf(value)], ...keyRows(value, key, listed)];
  });
}

/** The object with named keys that a value may be, or hold in a list or a map, and the path to it. */
function objectIn(schema: unknown, step = ''): [Schema, string] | undefined {
  if (typeof schema !== 'object' || !schema) return undefined;
  const { properties, anyOf = [], items, additionalProperties } = schema as Schema;
  if (properties) return [schema as Schema, step];
  return (
    anyOf.map((branch) => objectIn(branch, step)).find(Boolean) ??
    objectIn(items, `${step}[]`) ??
    objectIn(additionalProperties, `${step}.*`)
  );
}

/** The description, with the choices and the default where it does not state them. */
function meaningOf({ description = '', default: given, ...schema }: Schema): string {
  const choices = schema.enum ?? schema.anyOf?.flatMap((branch) => branch.enum ?? []) ?? [];
  const names = choices.map((choice) => code(String(choice)));
  const hasDefault = given !== undefined && given !== false && typeof given !== 'object';
  return [
    description,
    names.length > 0 &&
      !names.some((name) => description.includes(name)) &&
      `Takes ${names.join(', ')}.`,
    hasDefault && `Default: ${code(String(given))}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

const code = (text: string) => `\`${text}\``;

function table(head: Row, rows: Row[]): string {
  const line = (cells: Row) => `|${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' |')}|`;
  return [line(head), `${'|---'.repeat(head.length)}|`, ...rows.map(line)].join('\n');
}
