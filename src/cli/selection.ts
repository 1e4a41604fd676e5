import { SetupError } from '../base/text/setup-error';
import { suggestion } from '../base/text/suggest';
import type { ModelChoices } from '../models/access';
import type { Plan } from '../runner/plan';
import { INJECTIONS, MODALITIES } from '../suite/axes';
import type { Selection } from '../suite/selection';
import { locateSuite, openSuite } from '../workflows/locate';
import { accessOf } from './access';
import { printProgress, showFinding } from './output';

/** The flags that `run` and `sweep` share. */
export interface PlayFlags extends ModelChoices {
  suite?: string;
  task?: string[];
  tag?: string[];
  persona?: string[];
  modality?: string[];
  injection?: string[];
  trials?: number;
  metrics?: boolean;
  concurrency?: number;
  seed?: number;
  json?: boolean;
}

export async function select(path: string | undefined, flags: PlayFlags) {
  const { dir, within } = locateSuite(path ?? flags.suite);
  const access = accessOf(flags);
  const loaded = await openSuite(dir, access);
  // An id may itself hold a comma.
  const listed = (values?: string[]) =>
    values?.flatMap((value) =>
      loaded.tasks.some(({ id }) => id === value)
        ? value
        : value.split(',').map((part) => part.trim()),
    );
  const among = <Name extends string>(flag: 'modality' | 'injection', known: readonly Name[]) =>
    listed(flags[flag])?.map((typed) => {
      const name = known.find((one) => one === typed.toLowerCase());
      if (!name) throw new SetupError(`Unknown ${flag} "${typed}". ${suggestion(typed, known)}`);
      return name;
    });
  const selection: Selection = {
    within: within || undefined,
    tasks: listed(flags.task),
    tags: listed(flags.tag),
    personas: listed(flags.persona),
    modalities: among('modality', MODALITIES),
    injections: among('injection', INJECTIONS),
    trials: flags.trials,
  };
  return { loaded, selection, access };
}

/** Prints what planning finds wrong with the suite, whether or not anything can run. */
export async function withFindings<Result>(
  dir: string,
  planning: Promise<Result>,
  planOf: (result: Result) => Plan,
): Promise<Result> {
  const result = await planning.catch((thrown) => {
    for (const finding of thrown instanceof SetupError ? thrown.findings : [])
      printProgress(showFinding(dir, finding));
    throw thrown;
  });
  for (const finding of planOf(result).findings) printProgress(showFinding(dir, finding));
  return result;
}
