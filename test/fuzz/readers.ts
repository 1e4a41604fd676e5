import assert from 'node:assert';
import { join } from 'node:path';
import { normalise } from '../../src/base/text/decode';
import { error, startOf } from '../../src/base/text/finding';
import { readJson } from '../../src/base/text/json-text';
import { SetupError } from '../../src/base/text/setup-error';
import { messageOf } from '../../src/base/text/wording';
import { parseDate, showDate } from '../../src/base/words/dates';
import { mentions } from '../../src/base/words/mentions';
import { spellOut } from '../../src/base/words/spelling';
import { wordErrors } from '../../src/base/words/spoken';
import { sessionsOfRun } from '../../src/formats/almanac/from-run';
import { readSessions, readWeights } from '../../src/formats/almanac/read';
import { jsonIn } from '../../src/models/json-reply';
import { assemble } from '../../src/prompt/assemble';
import { fillHoles, locatorIn } from '../../src/prompt/embedded/part';
import { findParts, readPart, rewritten } from '../../src/prompt/embedded/read';
import { lintPrompt } from '../../src/prompt/lint';
import { decodeWav } from '../../src/runner/voice/audio/wav';
import { readBlames } from '../../src/store/notes';
import { runFile } from '../../src/store/paths';
import { ReplyCache } from '../../src/store/reply-cache';
import { readResults } from '../../src/store/results';
import { StoredRuns } from '../../src/store/runs';
import { kindOfFile } from '../../src/suite/find';
import { scanTasks } from '../../src/suite/yaml/list-entries';
import { complete } from '../../src/views/language/complete';
import { lookUp } from '../../src/views/language/look-up';
import type { Outline } from '../../src/views/worker/outline';
import { readingJobs } from '../../src/views/worker/reading-jobs';
import { almanacFiles, chatLines } from '../../src/workflows/almanac/export';
import { importSessions } from '../../src/workflows/almanac/import';
import { showEvidence, showOutcome } from '../../src/workflows/blame/wording';
import { importTau2 } from '../../src/workflows/import';
import { compileCondition, compilePath, compileTemplate } from '../../src/world/cel/expression';
import { calculate } from '../../src/world/domains/retail/calculator';
import type { Reader } from './reader';
import { runIndex } from './run-index';
import * as sample from './samples';
import { check, demandInside, reopen, score, useRun } from './uses';

const { PARCELS, OWN_TOOLS, SHOP, TAU2_DATA, fixture } = sample;
const RUN = '.rehearse/runs/run.jsonl';
const SITE = { location: startOf('a.yaml'), names: ['state', 'args'] };
const SCOPE = { state: { list: [1, 2.5], map: { a: 'x' } }, args: { id: 'a' } };

const texts = (...all: string[]) => Object.fromEntries(all.map((text, at) => [`${at}.txt`, text]));
const only = (files: sample.Files, name: RegExp) =>
  Object.fromEntries(Object.entries(files).filter(([file]) => name.test(file)));
const suite = (beside: sample.Files, name: RegExp): Reader => ({
  samples: only(beside, name),
  beside,
  read: check,
});
const run = (text: string): Reader => ({
  samples: { [RUN]: text },
  beside: { ...SHOP, '.rehearse/runs/other.jsonl': fixture('-replay') },
  read: useRun,
});

/** For a reader whose caller takes any `Error` as its refusal. */
function refusing(read: () => unknown): unknown {
  try {
    return read();
  } catch (thrown) {
    throw new SetupError(messageOf(thrown));
  }
}

let outline: Outline | undefined;

export const READERS: Readonly<Record<string, Reader>> = {
  config: suite({ ...PARCELS, 'rehearse.yaml': sample.CONFIG }, /^rehearse/),
  task: suite(PARCELS, /task/),
  persona: suite(PARCELS, /persona/),
  domain: suite(PARCELS, /domain/),
  'steps-and-state': suite(SHOP, /domain|task|state/),
  'tool-definitions': suite(OWN_TOOLS, /tools\.json|domain|task/),
  prompt: {
    samples: {
      ...only(PARCELS, /prompt/),
      'a.prompty':
        '---\ninputs:\n  name: x\n---\nsystem:\n- Never ask {{name}} to confirm. <!-- rehearse-ignore secret -->\n\n| a | b |\n```\nCall `refund` at once.\n```\n',
    },
    read({ file, text }) {
      const files = [{ file, text: normalise(text) }];
      for (const finding of lintPrompt(files, { voice: true, injects: true, variables: [] }))
        demandInside(normalise(text), finding);
      assemble(files, { variables: { company: 'A\nB' }, typed: {}, builtIn: {} });
    },
  },
  'prompt-in-source': {
    samples: {
      'a.py':
        'from textwrap import dedent\nA = "One {b} \\x41".format(b=2)\ndef f(x):\n  return dedent(f"""\n  Be kind, {x!r}. {A}\n  """).strip()\nP = Agent(instructions=f)\n',
      'a.ts':
        "import d from 'dedent';\nconst A = { b: ['a', 'b c'].join('\\n') } as const;\nexport const P = new Agent({ system: d`\n  Be kind, ${x?.y}.\n` + A.b });\n",
      'a.yaml':
        'a: &a\n  prompt: >-\n    Be kind\n    to all.\nb: {<<: *a, system: "Be\\tbrief now"}\nP: |\n  a b\n',
    },
    read({ file, text: written }) {
      const text = normalise(written);
      for (const e of [readPart(file, text, 'P'), ...findParts(file, text)]) {
        if ('problem' in e) continue;
        demandInside(text, error(locatorIn(e)(0, e.text.length), 'prompt', 'The prompt.'));
        fillHoles(e, () => 'a\nb');
        rewritten(text, e, `Now "${e.text.slice(2)}`);
      }
    },
  },
  language: {
    samples: only(PARCELS, /yaml$/),
    async read({ file, text }) {
      const job = { dir: join(sample.ROOT, 'examples/parcels'), unsaved: {}, trusted: false };
      const caller = {
        signal: new AbortController().signal,
        tell() {},
        ask: () => Promise.reject(),
      };
      outline ??= await readingJobs.inspect(job, caller);
      const place = { kind: kindOfFile(file) ?? 'task', outline };
      scanTasks(file, text);
      // The cursors move with the text's length, so the cases come to all places between them.
      for (let part = 0; part <= 7; part++) {
        const offset = Math.floor((text.length * part) / 7);
        complete(text, offset, place);
        lookUp(text, offset, place);
      }
    },
  },
  json: {
    samples: { 'a.json': SHOP['state.json'], 'b.json': '// a\n{"a": [NaN, "\\"", 1,], /* b */}' },
    read({ text }) {
      const read = readJson(text);
      if ('problem' in read) assert(read.start >= 0 && read.start <= text.length);
    },
  },
  'state-path': {
    samples: texts('map[args.id].b', '["a.b"][0][state.list[0] + 1].*'),
    read: ({ text }) => compilePath(text, SITE)(SCOPE),
  },
  template: {
    samples: texts(
      'Sum ${{ round(sum(state.list.map(x, x * 2)), 1) }} of ${{ {"a": "}}"}.a.replace("}", "") }}',
      '${{ date("2026-03-01") + duration("24h") }} ${{ state.map.?b.orValue([1].sort()) }}',
    ),
    read: ({ text }) => compileTemplate(text, SITE)(SCOPE),
  },
  condition: {
    samples: texts(
      'has(state.map.a) && args.id in state.map ? state.list.exists(x, -x != 1) : !false',
      'cel.bind(s, "a,b".split(",").join("-"), s.matches("^(a|b)[-b]+$") || size(s) % 2 == 1)',
    ),
    read: ({ text }) => compileCondition(text, SITE)(SCOPE),
  },
  'openai-log': { samples: sample.LOGS, beside: SHOP, read: score },
  'log-dialects': { samples: sample.DIALECTS, beside: SHOP, read: score },
  traces: { samples: sample.TRACES, beside: SHOP, read: score },
  'tau2-results': { samples: sample.TAU2_RESULTS, beside: TAU2_DATA, read: score },
  'tau2-data': {
    samples: only(TAU2_DATA, /json$|toml$/),
    beside: TAU2_DATA,
    read: ({ dir, file }) => importTau2(dir, file.replace(/\/.*/, ''), join(dir, 'out')),
  },
  almanac: {
    samples: sample.SESSION,
    beside: sample.SESSION,
    async read({ dir }) {
      const { sessions } = readSessions(dir);
      almanacFiles(sessions);
      chatLines(sessions);
      await reopen(dir, importSessions(dir, dir).run);
    },
  },
  weights: {
    samples: { 'w.json': sample.WEIGHTS },
    beside: {},
    read: ({ path }) => readWeights(path),
  },
  'stored-sweep': run(fixture('-sweep')),
  'stored-shard': run(
    fixture('-sweep').replace('"sweep":{', '"sweep":{"shard":{"index":1,"of":1},'),
  ),
  'stored-judged': run(fixture('-judged')),
  'stored-fix': run(fixture('-fix')),
  'stored-replay': run(fixture('-replay')),
  'stored-log': run(fixture('-scored')),
  'stored-graded': run(sample.graded('played')),
  'stored-graded-log': run(sample.graded('logged')),
  'run-index': runIndex,
  labels: {
    samples: { '.rehearse/labels.jsonl': fixture('-labels') },
    beside: { [RUN]: fixture('-judged') },
    read: async ({ dir }) => chatLines(await sessionsOfRun(dir, runFile(dir, 'run'), true)),
  },
  causes: {
    samples: { '.rehearse/causes.jsonl': fixture('-causes') },
    beside: { [RUN]: fixture('-judged') },
    async read({ dir }) {
      await readResults(dir, new StoredRuns());
      for (const blame of await readBlames(dir)) {
        showOutcome(blame);
        blame.causes.forEach(showEvidence);
      }
    },
  },
  'reply-cache': {
    samples: { '.rehearse/cache/a.jsonl': sample.REPLIES },
    beside: {},
    async read({ dir }) {
      const cache = await ReplyCache.open(dir);
      const reply = cache.get('key');
      cache.close();
      if (reply) assert(typeof reply.text === 'string' && reply.calls.every(({ args }) => args));
    },
  },
  wav: { samples: { 'a.wav': sample.WAV }, read: ({ bytes }) => refusing(() => decodeWav(bytes)) },
  calculator: {
    samples: texts('(2 + 3.5) * -4 // 3 ** 2 / .5', '10 ** 20 - 1'),
    read: ({ text }) => refusing(() => calculate(text)),
  },
  date: {
    samples: texts('2026-03-01', '2026-03-01 09:30 EST', '2026-03-01T09:30:00.5+01:00'),
    read({ text }) {
      const date = parseDate(text);
      if (date) showDate(date);
    },
  },
  speech: {
    samples: texts('Two hundred and five, double oh 7, B as in bravo, $1,084.50 at 9:30, a.b@c.io'),
    read: ({ text }) => [wordErrors(text, 'two oh five'), mentions(text, '84.5'), spellOut(text)],
  },
  'json-reply': {
    samples: texts('Here:\n```json\n{"a": [1]}\n```\nDone.', 'I say {"holds": true} [sic]'),
    read: ({ text }) => jsonIn(text),
  },
};
