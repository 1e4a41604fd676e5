// A drafted world: the files that it becomes, and what goes wrong when they are loaded and run.

import { resolve } from 'node:path';
import { asText, child, isObject, type Json, type JsonObject, listIn } from '../../base/data/json';
import { isError } from '../../base/text/finding';
import { excerpt } from '../../base/text/wording';
import { parseDate } from '../../base/words/dates';
import { showCall } from '../../grading/explain';
import type { AgentModel } from '../../suite/edit-config';
import { loadSuite } from '../../suite/load';
import type { LoadedSuite, Suite } from '../../suite/suite';
import { isWrite } from '../../world/domain';
import { createWorld } from '../../world/world';
import { mapIn, picked, withLine } from './drafter';
import { caveat, configFile, FILES, fileOf, keyLines, remarked, yamlLines } from './files';
import { sentenceNamed } from './prompt';
import type { Subject } from './task';
import { callsIn, tryCalls, variationsOf } from './trials';

/** Where a suite is to be written, and for what. `imported` is the file of the user's tools. */
export interface Site extends Subject {
  dir: string;
  imported: string | undefined;
  model: AgentModel | undefined;
}

export interface DraftedWorld {
  draft: JsonObject;
  files: Record<string, string>;
  loaded: LoadedSuite;
  /** Absent if it cannot be used at all. */
  suite: Suite | undefined;
  problems: string[];
}

/** Nothing else of a draft is written, so it can name no file, code or server. */
const BEHAVIOUR = ['effect', 'let', 'require', 'set', 'returns'];
const DEFINITION = ['description', 'parameters'];
const MAX_PROBLEMS = 30;

export async function buildWorld(
  draft: JsonObject,
  site: Site,
  author: string,
): Promise<DraftedWorld> {
  const { dir, model } = site;
  const hasTools = toolsIn(draft, site).length > 0;
  const given = Object.entries(mapIn(draft.variables));
  const files = {
    [FILES.config]: configFile(site, {
      domain: hasTools ? FILES.domain : undefined,
      model,
      now: typeof draft.now === 'string' && parseDate(draft.now) ? draft.now : undefined,
      variables: Object.fromEntries(given.map(([name, value]) => [name, asText(value)])),
    }),
    ...(hasTools && { [FILES.domain]: worldFile(draft, site, author) }),
  };
  const unsaved = Object.entries(files).map(([file, text]) => [resolve(dir, file), text]);
  const loaded = await loadSuite(dir, { trusted: true, unsaved: Object.fromEntries(unsaved) });
  const gaps = gapsIn(draft, site);
  const suite = gaps.length === 0 ? loaded.suite : undefined;
  const problems = [
    ...gaps,
    ...loaded.findings.flatMap((one) =>
      Object.hasOwn(files, one.file) && (isError(one) || one.file === FILES.domain)
        ? withLine(one, files[one.file])
        : [],
    ),
    ...idleDemands(draft, site),
    ...(suite ? await faultsOf(draft, suite, site) : []),
  ];
  return { draft, files, loaded, suite, problems: [...new Set(problems)].slice(0, MAX_PROBLEMS) };
}

function toolsIn(draft: JsonObject, { imported, tools }: Site): [string, JsonObject][] {
  const keys = imported ? BEHAVIOUR : [...DEFINITION, ...BEHAVIOUR];
  return Object.entries(mapIn(draft.tools))
    .filter(([name, tool]) => tool && (!imported || tools.some((one) => one.name === name)))
    .map(([name, tool]) => [name, picked(tool, keys)]);
}

function gapsIn(draft: JsonObject, site: Site): string[] {
  if (!isObject(draft.tools) || !isObject(draft.state ?? {}))
    return ['"tools" and "state" must be objects.'];
  const written = new Map(toolsIn(draft, site));
  return [...new Set([...site.tools.map(({ name }) => name), ...written.keys()])].flatMap((name) =>
    written.get(name)?.effect ? [] : `${name} needs an entry under "tools", with an "effect".`,
  );
}

/** A check that names no sentence or no tool would be off in silence. */
function idleDemands(draft: JsonObject, site: Site): string[] {
  const known = toolsIn(draft, site).map(([name]) => name);
  return [...listIn(draft.consent), ...listIn(draft.identity)].flatMap((demand) => {
    const named = ['tools', 'by', 'before'].flatMap((key) => listIn(child(demand, key)));
    const isSound =
      named.every((tool) => known.includes(asText(tool))) &&
      sentenceNamed(child(demand, 'sentence'), site.sentences);
    const isEmpty = isObject(demand) && named.length === 0;
    return isSound || isEmpty
      ? []
      : `${asText(demand)} must name one sentence by its number, and only tools that there are.`;
  });
}

/** The lines of the sentences by which a tool needs consent, identifies, or needs identity. A check that none demands is off. */
export function demandsOn(tool: string, draft: JsonObject, { sentences }: Subject) {
  const lineOf = (demand: Json | undefined, key: string) =>
    listIn(child(demand, key)).includes(tool)
      ? sentenceNamed(child(demand, 'sentence'), sentences)?.line
      : undefined;
  return {
    consent: listIn(draft.consent)
      .map((demand) => lineOf(demand, 'tools'))
      .find(Boolean),
    identifies: lineOf(draft.identity, 'by'),
    guarded: lineOf(draft.identity, 'before'),
  };
}

function worldFile(draft: JsonObject, site: Site, author: string): string {
  const tools = toolsIn(draft, site);
  const checksIdentity = tools.some(([name]) => demandsOn(name, draft, site).identifies);
  const ignore = listIn(draft.ignore);
  return fileOf([
    caveat(author, 'The records are made up.'),
    '# The tools refuse only what is impossible. Keeping to the policy is left to the agent.',
    ...(site.imported ? yamlLines({ import: site.imported }) : []),
    '',
    'tools:',
    ...tools.flatMap(([name, tool]) => {
      const { consent, identifies, guarded } = demandsOn(name, draft, site);
      const remarks = [
        consent && remarked({ confirm: true }, `Line ${consent} of the prompt demands it.`, 4),
        !consent &&
          tool.effect === 'irreversible' &&
          remarked({ confirm: false }, 'REVIEW: the prompt does not always demand consent.', 4),
        identifies && remarked({ identifies: true }, `By line ${identifies} of the prompt.`, 4),
        checksIdentity && !identifies && !guarded && '    public: true',
      ];
      return [
        ...keyLines(name, 2),
        ...(Object.keys(tool).length > 0 ? yamlLines(tool, 4) : []),
        ...remarks.filter((line) => typeof line === 'string'),
        '',
      ];
    }),
    ...(ignore.length > 0 ? [...yamlLines({ compare: { ignore } }), ''] : []),
    ...yamlLines({ state: mapIn(draft.state) }),
  ]);
}

/** Runs the draft's examples, and the slips that an agent may make in them. */
async function faultsOf(draft: JsonObject, { domain, config }: Suite, site: Site) {
  const examples = callsIn(draft.examples);
  const problems = domain.tools.flatMap(({ info }) => {
    const { name, effect, opaque, parameters } = info;
    return [
      !examples.some(({ tool }) => tool === name) && `"examples" has no call of ${name}.`,
      isWrite(info) && opaque && `${name} has no "set", so nothing shows that it was called.`,
      !isWrite(info) && !opaque && `${name} is a ${effect}, so it cannot have a "set".`,
      !site.imported &&
        /"(?:maximum|exclusiveMaximum|maxItems)":\d/.test(JSON.stringify(parameters)) &&
        `The parameters of ${name} enforce a limit, which is for the agent to keep.`,
    ].filter((problem) => problem !== false);
  });
  let world = createWorld(domain, parseDate(config.now ?? '') ?? site.today);
  for (const call of examples) {
    const tried = await tryCalls(world, [call]);
    const [result] = tried.events;
    if (result?.ok === false)
      problems.push(`The example ${showCall(call)} is refused: ${excerpt(asText(result.output))}`);
    for (const calls of [[call, call], ...variationsOf(call, world.state).map((one) => [one])]) {
      const { fault, events } = await tryCalls(world, calls);
      if (!fault) continue;
      const again = events.length > 0 ? ' when it is repeated' : '';
      problems.push(`${showCall(calls[0] ?? call)} throws${again}: ${excerpt(fault, 300)}`);
      break;
    }
    world = tried.world;
  }
  return problems;
}

/** The draft with some requirements taken out or made weaker, each named by its tool and its condition. */
export function loosened(draft: JsonObject, changes: readonly Json[]): JsonObject {
  const tools = Object.entries(mapIn(draft.tools)).map(([name, tool]) => {
    const require = listIn(child(tool, 'require')).flatMap((old) => {
      const change = changes.find(
        (one) => child(one, 'tool') === name && child(one, 'that') === child(old, 'that'),
      );
      return change ? (child(change, 'instead') ?? []) : [old];
    });
    return [name, tool && { ...mapIn(tool), require: require.length > 0 ? require : null }];
  });
  return { ...draft, tools: Object.fromEntries(tools) };
}
