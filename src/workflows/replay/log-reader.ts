// Apart from the workflow, so that the editor can find the reader's key without loading it.

import type { RunHeader } from '../../events/events';
import {
  choose,
  demandJudgeOfServer,
  type Endpoint,
  OFFLINE,
  type Overrides,
} from '../../models/endpoints';

/** A log goes only to the judge that the user names, or to the one that has scored it already. */
export function readerOfLog(
  { recorded, models }: RunHeader,
  overrides: Overrides,
): Endpoint | undefined {
  const [scorer] = (recorded && models.judges) || [];
  const [named] = overrides.judge ?? [];
  if (!scorer) demandJudgeOfServer(overrides);
  if (!named && scorer?.api === 'vscode') return scorer;
  const same = (named ?? scorer?.name) === scorer?.name ? scorer : undefined;
  const settings =
    same?.api && same.api !== 'vscode' ? { name: same.name, api: same.api } : same?.name;
  const reader = choose(settings, { ...overrides, model: named, storedUrl: scorer?.baseUrl });
  return reader === OFFLINE ? undefined : reader;
}
