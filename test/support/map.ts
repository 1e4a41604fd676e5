import { stringify } from 'yaml';
import { workspace } from './workspace';

/** A suite with one Map Task for each entry of `games`, which holds the arguments of `use_map`. */
export function mapSuite(
  games,
  { config = {}, setup = [], user = { goal: 'Play.' }, thresholds = {} } = {},
) {
  const tasks = games.map((args, index) => ({
    id: `game-${index}`,
    setup: [{ call: 'use_map', args }, ...setup],
    user,
    expect: { asserts: [{ call: 'route_drawn', args: thresholds }] },
  }));
  return workspace({
    'rehearse.yaml': stringify({ version: 1, prompt: 'prompt.md', domain: 'map-task', ...config }),
    'prompt.md': 'Play the game.',
    'games.task.yaml': stringify({ tasks }, { aliasDuplicateObjects: false }),
  });
}

export const ROLES_AND_CONDITIONS = ['guide', 'follower'].flatMap((role) =>
  [true, false].map((visible) => ({ role, visible })),
);
