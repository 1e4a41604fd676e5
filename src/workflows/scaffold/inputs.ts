import { basename, dirname, relative, resolve, sep } from 'node:path';
import { readTextFile } from '../../base/input-file';
import { error, isError } from '../../base/text/finding';
import { SetupError } from '../../base/text/setup-error';
import type { PromptFile } from '../../prompt/prompt';
import { checkSchema } from '../../suite/domain/check';
import { type ImportedTool, importTools } from '../../suite/domain/imported-tools';
import { SuiteReader } from '../../suite/reader';
import { toolName } from '../../suite/schema/domain';
import { parseYaml } from '../../suite/yaml/parse';

/** The user's tool definitions. `file` is named as the new suite will name it. */
export interface ToolsFile {
  file: string;
  definitions: ImportedTool[];
  /** What the import passes over, such as a provider's own tools. */
  warnings: string[];
}

export function readPrompt(path: string, dir: string): PromptFile {
  const text = readTextFile(path);
  if (!text.trim()) throw new SetupError(`${path} is empty. Name the file of the system prompt.`);
  if (text.includes('\0')) throw new SetupError(`${path} is not a text file.`);
  return { file: pathFrom(dir, path), text };
}

/** Goes through the loader's own import, so that whatever it reads is read here too. */
export function readTools(path: string, dir: string): ToolsFile {
  // This tells a missing file without a place in a domain that does not exist yet.
  readTextFile(path);
  const reader = new SuiteReader(dirname(resolve(path)), { trusted: true });
  const [name] = parseYaml('import', JSON.stringify(basename(path))).documents;
  const definitions = name ? importTools(reader, name) : [];
  const misnamed = definitions.flatMap(({ name, location }) =>
    (toolName.safeParse(name).error?.issues ?? []).map(({ message }) =>
      error(location, 'invalid-value', `"${name}" cannot be used. ${message}`),
    ),
  );
  const broken = definitions.flatMap((tool) => checkSchema(tool, tool.location));
  const errors = [...reader.findings.filter(isError), ...misnamed, ...broken].map(
    ({ file, line, column, message }) =>
      file === 'import' ? message : `${path}:${line}:${column}: ${message}`,
  );
  if (errors.length > 0) throw new SetupError(errors.join('\n'));
  if (definitions.length === 0)
    throw new SetupError(`${path} defines no function that an agent could call.`);
  const warnings = reader.findings.map(({ message }) => message);
  return { file: pathFrom(dir, path), definitions, warnings };
}

function pathFrom(dir: string, path: string): string {
  return relative(dir, path).replaceAll(sep, '/');
}
