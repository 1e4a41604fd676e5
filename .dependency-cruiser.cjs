// The import rules of docs/architecture.md.

/** A folder imports only from those before it. */
const LAYERS = [
  'base',
  'world',
  'prompt',
  'suite',
  'models',
  'events',
  'grading',
  'metrics',
  'store',
  'runner',
  'formats',
  'workflows',
  'cli',
  'views',
];

const IO =
  '^(node:)?(fs|http|https|net|child_process|worker_threads|os)(/|$)|node_modules/(openai|@modelcontextprotocol)/';

const within = (layers) => `^src/(${layers.join('|')})/`;

const rules = [
  ...LAYERS.map((layer, at) => ({
    name: `${layer}-imports-only-from-above`,
    from: { path: within([layer]) },
    to: { path: '^(src|media)/', pathNot: within(LAYERS.slice(0, at + 1)) },
  })),
  {
    name: 'every-folder-is-a-layer',
    from: { path: '^src/', pathNot: `${within(LAYERS)}|^src/(extension|index)\\.ts$` },
    to: {},
  },
  { name: 'no-cycles', from: {}, to: { circular: true } },
  {
    name: 'no-cycles-between-subfolders',
    scope: 'folder',
    from: { path: '^src/[^/]+/[^/]+$' },
    to: { circular: true },
  },
  {
    name: 'vscode-only-in-views',
    from: { pathNot: '^src/(views/|extension\\.ts$)' },
    to: { path: '^vscode$|@types/vscode' },
  },
  {
    name: 'front-ends-are-apart',
    from: { path: '^(src/views/|src/index\\.ts$|media/)' },
    to: { path: '^src/cli/' },
  },
  {
    name: 'built-in-domains-use-the-public-interface',
    from: { path: '^src/world/domains/([^/]+)/' },
    to: { pathNot: '^(src/world/(domains/$1/|module-api\\.ts$)|templates/$1/)|node_modules/zod/' },
  },
  {
    name: 'pure-code-does-no-io',
    from: { path: `${within(['prompt', 'events', 'grading', 'metrics'])}|^media/` },
    to: { path: IO, reachable: true },
  },
];

module.exports = {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    doNotFollow: { path: 'node_modules' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
  },
};
