import { readCarrier } from './carrier-types';
import { readPhone } from './phone-types';
import { exactly, type Fields, flag, type Read, record, withDefault } from './readers';

const readState = record({
  agent: readCarrier,
  user: readPhone,
  // A broken VPN stays slow when it is connected again, and the phone has no field that says so.
  vpn_broken: withDefault(flag, false),
});

export type State = ReturnType<typeof readState>;

/** Checks the data and fills in its defaults. A state that is loaded again stays the same. */
export function load(data: object): State {
  return readState(data, '');
}

/** A set-up function or an assertion. Tasks call these, so no schema has checked the arguments. */
export function taking<F extends Fields, Result>(
  parameters: F,
  run: (state: State, args: Read<F>) => Result,
): (state: State, args: unknown) => Result {
  const read = exactly(parameters);
  return (state, args) => run(state, read(args, ''));
}
