import {
  branches,
  childSchema,
  type JsonSchema,
  propertiesOf,
  requiredOf,
  typesOf,
} from '../../base/data/json-schema';
import type { Location } from '../../base/text/finding';
import type { ToolInfo } from '../../world/domain';
import { cursorAt } from './cursor';
import { type Place, referenceOf, schemaOf, toolAround } from './meaning';

/** What there is to say about the word at an offset, for hover and go-to-definition. */
export interface Entry {
  start: number;
  end: number;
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
  const { tools, personas } = place.outline;

  switch (referenceOf(place.kind, cursor)) {
    case 'file':
      return { start, end, file: word };
    case 'tool': {
      const tool = tools.find(({ info }) => info.name === word);
      return tool && { start, end, ...describeTool(tool.info), definition: tool.location };
    }
    case 'persona': {
      const persona = personas.find(({ id }) => id.toLowerCase() === word.toLowerCase());
      if (!persona) return undefined;
      const { id, description, location } = persona;
      return {
        start,
        end,
        signature: `persona ${id}`,
        manual: location ? undefined : 'Built in.',
        description,
        definition: location,
      };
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

function describeTool({
  name,
  side,
  parameters,
  effect,
  confirm,
  identifies,
  description,
}: ToolInfo) {
  const listed = [...propertiesOf(parameters)].map(
    ([key, schema]) =>
      `${key}${requiredOf(parameters).includes(key) ? '' : '?'}: ${showType(schema)}`,
  );
  const traits = [
    side === 'agent' ? "The agent's tool" : "The customer's tool",
    effect,
    ...(confirm ? ['needs consent'] : []),
    ...(identifies ? ['identifies the customer'] : []),
  ];
  return { signature: `${name}(${listed.join(', ')})`, manual: traits.join(' · '), description };
}

function showType(schema: JsonSchema): string {
  return typesOf(schema)?.join(' | ') ?? 'any';
}
