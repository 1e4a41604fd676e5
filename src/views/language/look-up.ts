import {
  branches,
  childSchema,
  type JsonSchema,
  propertiesOf,
  requiredOf,
  typesOf,
} from '../../base/data/json-schema';
import type { Location, Span } from '../../base/text/finding';
import type { Outline } from '../worker/outline';
import { cursorAt } from './cursor';
import { type Place, referenceOf, schemaOf, toolAround } from './meaning';

/** What there is to say about the word at an offset, for hover and go-to-definition. */
export interface Entry extends Span {
  signature?: string;
  /** Written by Rehearse, in Markdown. */
  manual?: string;
  /** Written by the suite's author, and shown as plain text. */
  description?: string;
  definition?: Location;
  /** A path as typed, relative to the file that it is in. */
  file?: string;
}

export function lookUp(text: string, offset: number, place: Place): Entry | undefined {
  const cursor = cursorAt(text, offset);
  if (!cursor) return undefined;
  const { word, start, end } = cursor;
  const { tools, personas, rules } = place.outline;

  switch (referenceOf(place.kind, cursor)) {
    case 'file':
      return { start, end, file: word };
    case 'tool': {
      const tool = tools.find(({ info }) => info.name === word);
      return tool && { start, end, ...describeTool(tool) };
    }
    case 'rule': {
      const rule = rules.find(({ id }) => id === word);
      if (!rule) return undefined;
      const { summary: description, location: definition } = rule;
      return { start, end, signature: `rule ${word}`, description, definition };
    }
    case 'persona': {
      const persona = personas.find(({ id }) => id.toLowerCase() === word.toLowerCase());
      if (!persona) return undefined;
      const { id, description, location: definition } = persona;
      const manual = definition ? undefined : 'Built in.';
      return { start, end, signature: `persona ${id}`, manual, description, definition };
    }
  }
  const schema = cursor.on === 'key' ? childSchema(schemaOf(place, cursor), word) : undefined;
  if (!schema) return undefined;
  const about = schema.description ?? branches(schema)[0]?.description;
  const tool = toolAround(place, cursor);
  if (!tool) return { start, end, manual: about };
  const signature = `${word}: ${showType(schema)}`;
  return { start, end, signature, description: about, definition: tool.location };
}

function describeTool({ info, location }: Outline['tools'][number]) {
  const { name, parameters, description } = info;
  const listed = [...propertiesOf(parameters)].map(
    ([key, schema]) =>
      `${key}${requiredOf(parameters).includes(key) ? '' : '?'}: ${showType(schema)}`,
  );
  const traits = [info.side === 'agent' ? "The agent's tool" : "The customer's tool", info.effect];
  if (info.confirm) traits.push('needs consent');
  if (info.identifies) traits.push('identifies the customer');
  const signature = `${name}(${listed.join(', ')})`;
  return { signature, manual: traits.join(' · '), description, definition: location };
}

function showType(schema: JsonSchema): string {
  return typesOf(schema)?.join(' | ') ?? 'any';
}
