import { isError } from '../base/text/finding';
import { prepareScenario, type Scenario } from '../runner/scenario';
import type { Suite } from '../suite/suite';
import { yamlOf } from '../suite/yaml/write';

/** A task that is in no file yet, with the text that `file` would have. Else the reasons why it cannot run. */
type UnsavedTask =
  | { scenario: Scenario; file: string; text: string; problems?: undefined }
  | { scenario?: undefined; problems: string[] };

/** Makes a task that a model wrote ready to play, by way of the loader, so that it is held to all that a user's is. */
export async function prepareUnsaved(
  suite: Suite,
  file: string,
  spec: object,
  clock: Date,
  signal: AbortSignal,
): Promise<UnsavedTask> {
  const text = yamlOf(spec);
  const [{ task, findings = [] } = {}] = suite.readTasks(file, text);
  const scenario = task && (await prepareScenario(suite, task, clock, signal));
  const errors = [findings, scenario?.mistakes ?? [], scenario?.fault ?? []].flat().filter(isError);
  return scenario && errors.length === 0
    ? { scenario, file, text }
    : { problems: errors.map(({ message }) => message) };
}

/** The stem, or else the first of `stem-2`, `stem-3` and so on that is not taken. */
export function freeId(stem: string, isTaken: (id: string) => boolean): string {
  let id = stem;
  for (let n = 2; isTaken(id); n++) id = `${stem}-${n}`;
  return id;
}
