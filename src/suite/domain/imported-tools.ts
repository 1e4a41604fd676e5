import { asText, child, isList, isObject, type Json, type JsonObject } from '../../base/data/json';
import { type Location, locatorFor } from '../../base/text/finding';
import { wholeSchema } from '../../world/arguments';
import type { Effect, Served } from '../../world/domain';
import type { SuiteLoader } from '../loader';

export interface ImportedTool {
  name: string;
  description: string;
  parameters: JsonObject;
  location: Location;
  /** What its MCP annotations say, if anything. */
  effect?: Effect;
  strict?: boolean;
  /** Present if an MCP server has it. */
  served?: Served;
}

/** Reads OpenAI tool definitions: for Chat Completions or Responses, bare or under `tools`. */
export function importTools(loader: SuiteLoader, path: string, namedAt: Location): ImportedTool[] {
  const file = loader.nameOf(path, namedAt);
  const data = loader.data(file, namedAt);
  if (data === undefined) return [];
  const refuse = (cause: string) => {
    loader.refuse(namedAt, 'invalid-value', `${file} ${cause}.`);
    return [];
  };
  const list = child(data, 'tools') ?? child(data, 'functions') ?? data;
  if (!isList(list) && !isObject(list)) return refuse('does not hold a list of tool definitions');

  const text = loader.texts.get(file) ?? '';
  const locate = locatorFor(file, text);
  const seen = new Set<string>();
  return (isList(list) ? list : [list]).flatMap((entry: Json, index) => {
    const definition = child(entry, 'function') ?? entry;
    const name = child(definition, 'name');
    const type = child(entry, 'type');
    if (name === undefined && typeof type === 'string' && type !== 'function') {
      const message = `The ${type} tool in ${file} runs on its provider's servers, and is left out.`;
      loader.warn(namedAt, 'invalid-value', message);
      return [];
    }
    if (typeof name !== 'string') return refuse(`has no "name" in tool definition ${index + 1}`);
    if (seen.has(name)) return refuse(`defines ${name} twice`);
    seen.add(name);
    const schema =
      child(definition, 'parameters') ??
      child(definition, 'input_schema') ??
      child(definition, 'inputSchema') ??
      {};
    if (!isObject(schema)) return refuse(`has "parameters" for ${name} that are not a JSON Schema`);
    const start = text.indexOf(`"${name}"`) + 1;
    return {
      name,
      description: asText(child(definition, 'description') ?? ''),
      parameters: wholeSchema(schema),
      effect: annotatedEffect(child(definition, 'annotations')),
      strict: child(definition, 'strict') === true,
      location: locate(start, start + name.length),
    };
  });
}

export function annotatedEffect(annotations: Json | undefined): Effect | undefined {
  const readOnly = child(annotations, 'readOnlyHint');
  const destructive = child(annotations, 'destructiveHint');
  if (readOnly === true) return 'read';
  if (destructive === false) return 'write';
  return readOnly === false || destructive === true ? 'irreversible' : undefined;
}
