import { statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { SetupError } from '../base/text/setup-error';
import { suggestion } from '../base/text/suggest';
import { count } from '../base/text/wording';
import { sessionsOfRun } from '../formats/almanac/from-run';
import { readSessions, type SessionsRead } from '../formats/almanac/read';
import { countActions, countSources, type Session } from '../formats/almanac/session';
import { findRun } from '../store/find-run';
import { configIn } from '../suite/find';
import { almanacFiles, chatLines } from '../workflows/almanac/formats';
import { writeFiles } from '../workflows/almanac/write';
import { storeFolder } from '../workflows/locate';
import { finish, showSources } from './almanac-results';

const FORMATS = ['almanac', 'chat'];
const HOW_TO_LABEL =
  'Correct labels in the panel, run with "mind.self_reports", or add --predictions.';

interface ExportFlags {
  out: string;
  format?: string;
  suite?: string;
  predictions?: boolean;
  force?: boolean;
  json?: boolean;
}

export async function almanacExport(name: string | undefined, flags: ExportFlags): Promise<number> {
  const { out, format = extname(out) === '.jsonl' ? 'chat' : 'almanac' } = flags;
  if (!FORMATS.includes(format))
    throw new SetupError(`Unknown format "${format}". ${suggestion(format, FORMATS)}`);
  const { sessions, problems } = await sessionsAt(name ?? 'last', flags);
  const labelled = sessions
    .flatMap(({ steps }) => steps)
    .filter(({ labels }) => Object.keys(labels).length > 0).length;
  if (labelled === 0 && format === 'chat')
    throw new SetupError(`No action has a label, so there is nothing to tune on. ${HOW_TO_LABEL}`);
  const files = filesOf(sessions, format, out);
  writeFiles(files, flags.force);
  const [actions, labelSources] = [countActions(sessions), countSources(sessions)];
  return finish(
    {
      format,
      out,
      files: files.size,
      sessions: sessions.length,
      actions,
      labelled,
      labelSources,
      problems,
    },
    [
      `Wrote ${count(sessions.length, 'session')} to ${out}: ${count(actions, 'action')}, ${labelled} with labels.`,
      labelled > 0 ? showSources(labelSources) : HOW_TO_LABEL,
    ],
    flags.json,
  );
}

async function sessionsAt(
  name: string,
  { suite, predictions = false }: ExportFlags,
): Promise<SessionsRead> {
  const isFolder = name !== 'last' && statSync(name, { throwIfNoEntry: false })?.isDirectory();
  const isSuite = isFolder && configIn(name);
  if (isFolder ? !isSuite : /_timeline\.json$/i.test(name)) {
    if (predictions)
      throw new SetupError('--predictions is for a stored run, and these are session files.');
    return readSessions(name);
  }
  const dir = storeFolder(isSuite ? name : suite);
  const file = await findRun(dir, isSuite ? 'last' : name);
  const sessions = await sessionsOfRun(dir, file, predictions);
  if (sessions.length === 0) throw new SetupError(`No episode of ${file} has an action.`);
  return { sessions, problems: [] };
}

function filesOf(sessions: readonly Session[], format: string, out: string): Map<string, string> {
  if (format === 'chat') return new Map([[out, `${chatLines(sessions).join('\n')}\n`]]);
  return new Map([...almanacFiles(sessions)].map(([name, text]) => [join(out, name), text]));
}
