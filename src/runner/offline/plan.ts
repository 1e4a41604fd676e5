import { isObject, type Json, type JsonObject } from '../../data/json';
import { type JsonSchema, typesOf } from '../../data/json-schema';
import { matches } from '../../metrics/call-checks';
import { type Call, findTool, type ToolInfo } from '../../world/domain';
import type { Scenario } from '../scenario';

export interface PlannedCall extends Call {
  info: ToolInfo;
  /** False where the reference solution itself gets an error, as from a mock. */
  ok: boolean;
}

/** The calls that the stand-ins make: the reference solution, then whatever else is expected. */
export function planOf({ task, reference, user }: Scenario): PlannedCall[] {
  const plan: PlannedCall[] = [];
  const known = isObject(user.knows) ? user.knows : {};
  const add = ({ by, tool, args }: Call, ok: boolean) => {
    const info = findTool(task.tools, by, tool)?.info;
    if (info) plan.push({ by, tool, args: completed(args, info.parameters, known), info, ok });
  };
  for (const result of reference.results) add(result, result.ok);
  for (const call of task.expect.calls) {
    if (!plan.some((planned) => planned.ok && matches(call, planned))) add(call, true);
  }
  const handsOver = ({ info }: { info: ToolInfo }) => info.effect === 'transfer';
  const transfer = task.tools.find(handsOver)?.info;
  if (task.expect.transfer && transfer && !plan.some(handsOver)) {
    add({ by: transfer.side, tool: transfer.name, args: {} }, true);
  }
  return [...plan.filter((call) => !handsOver(call)), ...plan.filter(handsOver)];
}

/** `calls` gives only the arguments that matter, and a real call needs the required ones too. */
function completed(args: JsonObject, schema: JsonSchema, known: JsonObject): JsonObject {
  const missing = (schema.required ?? []).filter((name) => !Object.hasOwn(args, name));
  const filled = missing.map((name) => [
    name,
    standIn(schema.properties?.[name] ?? {}, known[name]),
  ]);
  return { ...args, ...Object.fromEntries(filled) };
}

function standIn(schema: JsonSchema, known: Json | undefined): Json {
  const [type] = typesOf(schema) ?? [];
  if (type === 'number' || type === 'integer') return Number(known ?? schema.enum?.[0]) || 1;
  if (type === 'boolean') return known === 'true';
  if (type === 'array') return [known ?? []].flat();
  if (type === 'object') return completed({}, schema, isObject(known) ? known : {});
  return known ?? schema.enum?.[0] ?? 'as discussed';
}
