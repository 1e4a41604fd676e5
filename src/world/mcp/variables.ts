import { Secrets, secrets } from '../../base/text/secrets';
import { notSet } from '../../base/text/server-url';
import { type Server, ServerProblem } from './server';

/** The user's variables that the domain names for a server. */
export type Variables = Readonly<Record<string, string>>;

/** A server may echo a variable, and all that it says goes on to a model and a run's file. */
export function variablesFor({ type, variables: names }: Server) {
  const hidden = new Secrets();
  const variables: Variables = Object.fromEntries(
    names.map((name) => {
      const value = process.env[name]?.trim();
      if (!value) throw new ServerProblem(`needs the variable ${name}, but ${notSet('it')}`);
      hidden.add(value, name);
      // The rest may be a region or a shop's name, which the agent is free to say.
      if (type === 'url' || /key|token|secret|pass/i.test(name)) secrets.add(value, name);
      return [name, value];
    }),
  );
  return { variables, hidden };
}
