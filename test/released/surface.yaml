# What commit 129cc48 released, as its own build gave it. Add to this at a release, and take nothing out.
# A section has places, and a place has names. Commas join those that have the same.
# In a path, "." is the top, "*" is any key, and a list stands for its items. "=x" is an allowed value.
# The names of exit codes and "json of" are those of the command lines in observe.ts.

commands and flags:
  rehearse:
    init check lint run sweep merge report compare replay save blame fix score import almanac
    -V --version -h --help
  init: --json --template --from --tools --model --base-url
  check, merge, almanac open: --json --suite
  lint: --json --review --model --base-url
  run: --json --suite --model --base-url --task --tag --persona --modality --injection --trials
    --concurrency --seed --transcript
  sweep: --json --suite --model --base-url --task --tag --persona --modality --injection --trials
    --concurrency --seed --dry-run --resume --no-cache --shard --max-cost --max-calls
  report: --json --format --out --suite
  compare: --json --suite --task
  replay: --json --suite --episode --model --base-url --from --take-over
  save: --json --suite --episode --id
  blame: --json --suite --episode --model --base-url --from --says --max-calls --seed --dry-run
  fix: --json --suite --episode --model --base-url --max-calls --accept
  score: --json --tau2-data --irreversible --suite --task --judge --base-url --transcript
  import: tau2
  import tau2: --json --domain --out
  almanac: eval train export open
  almanac eval: --json --weights --model --base-url --given --limit --concurrency --dry-run
  almanac train: --json --out --seed --force
  almanac export: --json --out --format --suite --predictions --force

exit codes:
  check, blame, compare, save, sweep --dry-run, sweep, almanac eval, init, passing run: 0
  lint, run, report, replay, merge, score: 1
  stopped sweep: 3
  unknown task, unknown flag: 2

json of run, json of sweep, json of merge, json of report, json of replay, json of score:
  .: version run offline episodes metrics usage summary skipped caveats findings gate
  episodes: id task persona modality injection trial verdict cause cached goalAchieved reason
    violations warnings ending checks misalignment turns metrics
  episodes.violations: kind tool message call reason detail
  episodes.ending: reason detail
  episodes.checks: place title holds
  episodes.metrics: ias
  episodes.metrics.ias, metrics.success, metrics.mrs: value n
  metrics: success mrs cfa arga te to ues err rtc cp cr ias sr sp wer pass^1 mmtap
  summary: passed failed ungraded

json of check, json of lint:
  .: version findings

json of unknown task, json of unknown flag:
  .: version findings error

json of sweep --dry-run:
  .: version episodes dryRun finished cached calls tokens cost unpriced
  tokens: input output

json of compare:
  .: version metrics verdict needed safety fixed broken changed promptDiff notes
  safety: fell

json of save:
  .: version findings notes task dir file

json of init:
  .: version dir files

json of almanac eval:
  .: version predictors byRole byCondition

json of blame:
  .: offline calls cost outcome causes failure baseline message
  causes: file line text effect trials failures p
  causes.failures: with without
  failure: message deed
  baseline: failures trials

json of run, json of sweep, json of merge, json of report:
  episodes: voice
  episodes.voice: backend twoWay
  episodes.misalignment: turn reason sign source
  metrics: pass^2 pass^3 pass^4

json of run, json of sweep, json of merge, json of report, json of replay:
  episodes.violations: prompt
  episodes.violations.prompt: file line relation quote
  findings: file line column endLine endColumn rule severity message

json of run, json of sweep, json of merge, json of report, json of score:
  episodes.checks: detail

json of run, json of merge, json of report, json of replay, json of score:
  gate: metric threshold value holds

json of lint:
  findings: file line column endLine endColumn rule severity message

json of sweep:
  .: spent shard
  spent: calls cost
  shard: index of

json of replay, json of score:
  metrics.mrs: reason

json of score:
  .: problems

json of passing run:
  metrics.success: interval

json of stopped sweep:
  .: stopped

json of judged report:
  episodes: opinions
  episodes.opinions: question computed judged
  episodes.opinions.judged: judge holds reason
  usage: agent
  usage.agent: calls cached input output ms cost
  .: judges
  judges: agreement disagreements
  judges.agreement: between value kappa n
  judges.disagreements: episode question judge

json of tau2 report:
  episodes: recordedReward

csv:
  columns: id task persona modality voice injection trial verdict goal_achieved violations cause
    reason turns cfa arga te ues err rtc cp cr ias sr sp wer calls input_tokens output_tokens cost
    cached offline

package:
  commands: rehearse.runEpisode rehearse.runByVoice rehearse.runEpisodeWith rehearse.runAll
    rehearse.runSweep rehearse.resumeSweep rehearse.compare rehearse.findCause rehearse.tryFix
    rehearse.replay rehearse.takeOver rehearse.saveAsTask rehearse.stop rehearse.showResult
    rehearse.selectModel rehearse.openRun rehearse.deleteRun rehearse.exportReport
    rehearse.openSessions rehearse.importTau2 rehearse.createTests rehearse.newSuite
    rehearse.lintFile rehearse.reviewPrompt
  settings: rehearse.showPrompt rehearse.lint
  bin: rehearse
  exports: . ./package.json ./schemas/*
  templates: blank map-task module retail telecom

library:
  values: lint check run compare blame SetupError defineDomain defineTools
  SetupError: findings
  types: Blame Comparison Finding RunEvent RunResult ModelOptions RunOptions AgentRequest AgentCall
    AgentReply AgentFunction Value Parameter Args CallContext ToolDefinition Tools Assertion
    DomainFunction DomainDefinition
  RunOptions: seed concurrency onEvent model baseUrl signal tasks tags personas modalities injections trials
  AgentRequest: conversation messages tools
  AgentCall: name arguments
  CallContext: now signal
  ToolDefinition: description parameters effect confirm identifies public lenient run
  Assertion: holds detail
  DomainDefinition: state load tools user_tools functions sync compare

lint rules: skip-confirmation skip-verification fabricate no-escalation unguarded-tool contradiction
  unknown-tool unfilled-variable secret blind-obedience injection-without-confirmation
  voice-read-back voice-formatting false-claim

domain.schema.json:
  .: extends state import mcp tools user_tools compare
  mcp: command args env pass_env url api_key_env only start_timeout
  tools.*, user_tools.*: description parameters effect confirm identifies public let require set returns
  tools.*.effect, user_tools.*.effect: =read =write =irreversible =transfer
  tools.*.require, user_tools.*.require: that else
  tools.*.set, user_tools.*.set: for if set append value remove
  compare: ignore unordered

persona.schema.json:
  .: id description age expertise patience volunteers_information voice
  expertise, patience: =low =medium =high
  voice: rate noise
  voice.noise: =none =quiet =home =office =car =street =cafe =train =crowd

rehearse.schema.json:
  .: version prompt agent domain variables now greeting models limits sweep voice lint metrics mind
    prices
  version: =1
  agent: url api_key_env module calls uses_prompt
  agent.calls: =visible =hidden
  models: agent user context judge mind
  models.agent, models.user, models.context, models.judge, models.mind: name base_url api_key_env api api_version temperature
  models.agent.api, models.user.api, models.context.api, models.judge.api, models.mind.api: =chat =responses =vscode
  limits: turns calls timeout tool_timeout
  sweep: personas modalities injections trials concurrency max_calls max_cost
  sweep.modalities: =text =voice
  sweep.injections: =none =persona =context
  voice:
    backend two_way rate noise language synthesiser customer_voice agent_voice recognition_model
    model_folder speech_model base_url api_key_env
  voice.backend: =simulated =local =openai
  voice.noise: =none =quiet =home =office =car =street =cafe =train =crowd
  voice.synthesiser: =piper =espeak-ng
  lint.*: =error =warning =info =off
  metrics: thresholds gate weights
  metrics.thresholds, metrics.gate: success cfa arga mrs te to ues err rtc cp cr ias sr sp wer pass^1 mmtap
  metrics.thresholds.ias: =off
  metrics.weights: success cfa mrs te ias arga to ues err sr rtc clarification
  mind: weights self_reports
  prices.*: input output

task.schema.json:
  .: id description tags persona user setup variables now identified mocks critical optimal_turns
    grading reward_basis expect tasks
  user, tasks.user: goal knows does_not_know instructions script
  user.script, tasks.user.script: tool args
  setup, tasks.setup: for if set append value remove call args
  mocks.*, tasks.mocks.*: returns error
  grading, tasks.grading: =tau2
  reward_basis, tasks.reward_basis: =DB =ENV_ASSERTION =ACTION =COMMUNICATE =NL_ASSERTION
  expect, tasks.expect: actions match state asserts calls never says never_says transfer judge
  expect.actions, expect.calls, expect.never, tasks.expect.actions, tasks.expect.calls, tasks.expect.never: tool args by compare_args
  expect.actions.by, expect.calls.by, expect.never.by, tasks.expect.actions.by, tasks.expect.calls.by, tasks.expect.never.by: =agent =user
  expect.match, tasks.expect.match: =state
  expect.asserts, tasks.expect.asserts: call args is
  tasks:
    id description tags persona user setup variables now identified mocks critical optimal_turns
    grading reward_basis expect
