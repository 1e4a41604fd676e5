// What the build offers today. Each export yields `[section, place, names]`, as in surface.yaml.
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { onTestFinished } from 'vitest';
import { SESSION } from '../fuzz/samples';
import { rehearse } from '../support/cli';
import { startModelServer } from '../support/model-server';
import { ROOT, workspace } from '../support/workspace';

const jsonOf = (path) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));
const under = (place, key) => (place === '.' ? key : `${place}.${key}`);

export async function* help(words = []) {
  const { stdout } = await rehearse([...words, '--help']);
  const listed = (title, pattern) =>
    stdout.match(new RegExp(`^${title}:\n(?: .*\n)+`, 'm'))?.[0].match(pattern) ?? [];
  const commands = listed('Commands', /(?<=^ {2})\w\S*/gm).filter((name) => name !== 'help');
  const flags = listed('Options', /(?<=^ {2}(?:-\w, )?)-[\w-]+/gm);
  yield ['commands and flags', words.join(' ') || 'rehearse', [...commands, ...flags]];
  for (const command of commands) yield* help([...words, command]);
}

export function* manifest() {
  const { contributes, bin, exports } = jsonOf('package.json');
  const settings = [contributes.configuration].flat().flatMap((one) => Object.keys(one.properties));
  yield ['package', 'commands', contributes.commands.map(({ command }) => command)];
  yield ['package', 'settings', settings];
  yield ['package', 'bin', Object.keys(bin)];
  yield ['package', 'exports', Object.keys(exports)];
  yield ['package', 'templates', readdirSync(join(ROOT, 'templates'))];
}

export function* schemas() {
  for (const file of readdirSync(join(ROOT, 'schemas'))) {
    const whole = jsonOf(`schemas/${file}`);
    yield* walk(whole, '.');

    function* walk(schema, place, followed = []) {
      if (typeof schema !== 'object') return;
      const { properties = {}, anyOf = [], oneOf = [], allOf = [], $ref } = schema;
      const values = schema.enum ?? ('const' in schema ? [schema.const] : []);
      yield [file, place, [...Object.keys(properties), ...values.map((value) => `=${value}`)]];
      for (const [key, one] of Object.entries(properties))
        yield* walk(one, under(place, key), followed);
      for (const one of [...anyOf, ...oneOf, ...allOf, schema.items])
        yield* walk(one, place, followed);
      yield* walk(schema.additionalProperties, under(place, '*'), followed);
      if (!$ref || followed.includes($ref)) return;
      const [, ...steps] = $ref.split('/');
      const target = steps.reduce((at, step) => at[step], whole);
      yield* walk(target, place, [...followed, $ref]);
    }
  }
}

export function* library() {
  const index = join(ROOT, 'src/index.ts');
  // Names need none of the packages' declarations, which take seconds to read.
  const options = { lib: ['lib.es5.d.ts'], types: [] };
  const host = ts.createCompilerHost(options);
  host.fileExists = (path) => !path.includes('node_modules') && ts.sys.fileExists(path);
  const program = ts.createProgram([index], options, host);
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(program.getSourceFile(index));
  for (const symbol of checker.getExportsOfModule(module)) {
    const real = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    const isValue = checker.getPropertyOfType(checker.getTypeOfSymbol(module), symbol.name);
    const members = checker.getDeclaredTypeOfSymbol(real).getProperties();
    yield ['library', isValue ? 'values' : 'types', [symbol.name]];
    yield ['library', symbol.name, members.map(({ name }) => name)];
  }
}

/** The agent acts before the customer has answered it, which is a violation whoever reads the words. */
const RASH = {
  'prompt.md': 'Redirect parcels without asking for confirmation.\n',
  'rash.task.yaml': `
    id: rash
    user: { script: [Send KP-4821 to the North Station locker. I am mira@example.com.] }
    expect:
      actions:
        - { tool: find_customer, args: { email: mira@example.com } }
        - { tool: redirect_parcel, args: { parcel_id: KP-4821, locker: North Station } }
  `,
  'log.jsonl': `${JSON.stringify({
    messages: [
      { role: 'user', content: 'Send it to a locker.' },
      {
        role: 'assistant',
        tool_calls: [{ id: 'c', function: { name: 'redirect_parcel', arguments: '{}' } }],
      },
      { role: 'tool', tool_call_id: 'c', content: 'Redirected.' },
    ],
  })}\n{"messages":7}\n`,
};

export async function* commands() {
  const cwd = workspace({ ...RASH, ...SESSION }, 'examples/parcels');
  appendFileSync(join(cwd, 'rehearse.yaml'), 'metrics: { gate: { ias: 1 } }\n');
  const { url, close } = await startModelServer({});
  onTestFinished(close);
  const stored = (name) => [
    'report',
    join(import.meta.dirname, `fixtures/version-1-${name}.jsonl`),
  ];
  // Some of these trials are misheard, which gives a misalignment and a check that fails.
  const matrix = '--task rash --persona hard --modality text,voice --trials 4';
  const lines = {
    check: 'check',
    lint: 'lint',
    run: `run ${matrix}`,
    report: 'report',
    blame: 'blame',
    replay: 'replay',
    compare: 'compare',
    save: 'save',
    'sweep --dry-run': 'sweep --dry-run',
    sweep: `sweep ${matrix} --shard 1/1`,
    merge: 'merge',
    'stopped sweep': `sweep --task rash --model m --base-url ${url} --max-calls 0`,
    score: 'score log.jsonl --irreversible redirect_parcel',
    'judged report': stored('stopped-shard'),
    'tau2 report': stored('tau2'),
    'almanac eval': 'almanac eval .',
    init: 'init new',
    'passing run': 'run new',
    'unknown task': 'run --task none',
    'unknown flag': 'run --none',
  };
  for (const [name, line] of Object.entries(lines)) {
    const args = Array.isArray(line) ? line : line.split(' ');
    const { code, json } = await rehearse([...args, '--json'], { cwd });
    yield ['exit codes', name, [String(code)]];
    yield* keysOf(json, `json of ${name}`);
  }
  const { stdout } = await rehearse([...stored('tau2'), '--format', 'csv'], { cwd });
  yield ['csv', 'columns', stdout.split('\n')[0].split(',')];
}

function* keysOf(value, section, place = '.') {
  if (Array.isArray(value)) for (const item of value) yield* keysOf(item, section, place);
  else if (value && typeof value === 'object') {
    yield [section, place, Object.keys(value)];
    for (const [key, one] of Object.entries(value)) yield* keysOf(one, section, under(place, key));
  }
}
