import * as z from 'zod';
import { carrierSchema } from './carrier-types';
import { phoneSchema } from './phone-types';
import { exactly, flag, read } from './readers';

const stateSchema = z.looseObject({
  agent: carrierSchema,
  user: phoneSchema,
  // A broken VPN stays slow when it is connected again, and the phone has no field that says so.
  vpn_broken: flag.default(false),
});

export type State = z.infer<typeof stateSchema>;

/** Checks the data and fills in its defaults. A state that is loaded again stays the same. */
export function load(data: object): State {
  return read(stateSchema, data);
}

/** A set-up function or an assertion. Tasks call these, so no schema has checked the arguments. */
export function taking<Fields extends z.ZodRawShape, Result>(
  parameters: Fields,
  run: (state: State, args: z.infer<z.ZodObject<Fields>>) => Result,
): (state: State, args: unknown) => Result {
  const schema = exactly(parameters);
  return (state, args) => run(state, read(schema, args));
}
