import { SetupError } from '../base/text/setup-error';
import type { Config } from '../suite/schema/config';
import { chooseModels, type Models, OFFLINE, type Overrides } from './endpoints';

/** The models of all roles. There is a `team` if one of its agents names a model, and `agent` is then the first one's. */
export function chooseWithTeam(
  config: Pick<Config, 'models' | 'agent' | 'agents'>,
  overrides: Overrides,
): Models {
  const { models, agents = {} } = config;
  const members = Object.values(agents);
  if (!members.some(({ model }) => model)) return chooseModels(config, overrides);
  const choose = (agent: typeof models.agent) =>
    chooseModels({ models: { ...models, agent } }, overrides);
  const team = members.map(({ model }) => choose(model ?? models.agent).agent);
  const lacking = Object.keys(agents)[team.indexOf(OFFLINE)];
  if (lacking !== undefined && team.some((model) => model !== OFFLINE))
    throw new SetupError(
      `The agent ${lacking} has no model, and the stand-in plays only a whole team. Give it a "model", or set "models.agent".`,
    );
  return { ...choose(models.agent ?? members[0]?.model), agent: team[0] ?? OFFLINE, team };
}
