const IO =
  '^(node:)?(fs|http|https|net|child_process|worker_threads|os)(/|$)|node_modules/(openai|@modelcontextprotocol)/';

/** The import rules of docs/architecture.md. */
module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'vscode-only-in-views',
      severity: 'error',
      from: { pathNot: '^src/(views/|extension\\.ts$)' },
      to: { path: '^vscode$|@types/vscode' },
    },
    {
      name: 'nothing-imports-a-front-end',
      severity: 'error',
      from: { path: '^(src/[^/]+|media)/' },
      to: { path: '^(src/views|src/cli|media)/', pathNot: '^$1/' },
    },
    {
      name: 'suite-and-world-come-first',
      severity: 'error',
      from: { path: '^src/(data|text|world|mcp|suite)/' },
      to: {
        path: '^src/(models|events|grading|metrics|runner|mind|almanac|sweep|report|voice|review|store|score|tau2|engine|language)/',
      },
    },
    {
      name: 'built-in-domains-use-the-public-interface',
      severity: 'error',
      from: { path: '^src/world/domains/([^/]+)/' },
      to: { pathNot: '^(src/world/(domains/$1/|module-api\\.ts$)|templates/$1/)' },
    },
    {
      name: 'pure-code-does-no-io',
      severity: 'error',
      from: { path: '^src/(grading|metrics|lint|events|mind)/|^media/' },
      to: { path: IO, reachable: true },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
  },
};
