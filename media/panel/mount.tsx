import { render } from 'preact';
import type { FromPanel, ToPanel } from '../../src/formats/panel-messages';
import { App } from './app';
import { type Choices, choicesFor } from './choices';
import { PageContext } from './page';
import { rowsOf } from './rows';
import { receive, type State } from './state';
import './panel.css';
import './episode/episode.css';
import './conversation/transcript.css';
import './overview/overview.css';
import './overview/triage.css';
import './loop/loop.css';

export interface Editor {
  postMessage(message: FromPanel): void;
  getState(): Choices[] | undefined;
  setState(kept: Choices[]): void;
}

/** These spend money or write a file. */
const COSTLY: readonly FromPanel['type'][] = [
  'resume',
  'run-again',
  'replay',
  'take-over',
  'save-task',
  'start-search',
  'try-fix',
  'test-fix',
  'accept-fix',
  'accept-compared',
  'retry-step',
  'predict',
];
const REPEAT_MS = 1000;

/** Draws the page, and gives the function that takes its host's messages. A report has no editor. */
export function mount(editor?: Editor): (message: ToPanel) => void {
  const root = document.documentElement;
  let state: State | undefined;
  let kept = editor?.getState() ?? [];
  let drawing = false;
  /** What was drawn last. Anything else starts at its top. */
  let view: string | undefined;
  /** Where the page was before a reload, until there is enough of it to go back there. */
  let restoring: number | undefined;
  let last: { text: string; at: number } | undefined;

  function redraw(): void {
    drawing = false;
    if (state) keepingFocus(() => draw(state as State, kept[0] as Choices));
  }

  function draw(state: State, choices: Choices): void {
    const { rows, shown } = rowsOf(state, choices);
    const page = { state, choices, rows, shown, inEditor: editor !== undefined, send, choose };
    const episode = choices.tab === 'episodes' && !state.comparison ? shown : undefined;
    const isRunning = episode?.status === 'running';
    const wasAtEnd = root.scrollHeight - root.scrollTop - root.clientHeight < 80;
    render(
      <PageContext.Provider value={page}>
        <App />
      </PageContext.Provider>,
      document.body,
    );
    // The end of an episode brings its verdict into view.
    const drawn = JSON.stringify([choices.run, state.comparison?.runs, episode?.id, isRunning]);
    if (isRunning && (wasAtEnd || drawn !== view)) root.scrollTop = root.scrollHeight;
    else if (drawn !== view || restoring) root.scrollTop = restoring ?? 0;
    if (!episode || state.run.episodes.has(episode.id)) restoring = undefined;
    view = drawn;
  }

  function send(message: FromPanel): void {
    const sent = { text: JSON.stringify(message), at: Date.now() };
    const isRepeat = sent.text === last?.text && sent.at - last.at < REPEAT_MS;
    if (isRepeat && COSTLY.includes(message.type)) return;
    last = sent;
    editor?.postMessage(message);
  }

  function keep(changes: Partial<Choices>): void {
    Object.assign(kept[0] ?? {}, changes);
    editor?.setState(kept);
  }

  function choose(changes: Partial<Choices>): void {
    keep(changes);
    queueMicrotask(redraw);
  }

  window.addEventListener('scrollend', () => keep({ scroll: root.scrollTop }));
  window.addEventListener('click', ignoreSecondClick, { capture: true });

  return (message) => {
    if (message.type === 'show') {
      const { header, episode } = message;
      const isReload = !state && kept[0]?.run === header.id;
      kept = choicesFor(header, kept);
      const { focus, scroll } = kept[0] as Choices;
      const isListed = focus?.episodes.includes(episode ?? '');
      if (isReload) restoring = scroll;
      keep(
        episode && !isReload
          ? { tab: 'episodes', selected: episode, focus: isListed ? focus : undefined }
          : {},
      );
    }
    // The step has moved on, so the same request is a new one.
    if (message.type === 'mending') last = undefined;
    state = receive(state, message);
    // A run can send thousands of events a second, and one drawing a frame is enough.
    if (!drawing) requestAnimationFrame(redraw);
    drawing = true;
  };
}

/** By the second click of a double click, the next step's button may be under the pointer. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest('button')) return;
  event.preventDefault();
  event.stopPropagation();
}

/** If what had the focus is gone, the part of the page that held it takes it. */
function keepingFocus(draw: () => void): void {
  const focused = document.hasFocus() ? document.activeElement : null;
  const holders: HTMLElement[] = [];
  for (let at = focused?.parentElement; at; at = at.parentElement)
    if (at.hasAttribute('tabindex')) holders.push(at);
  draw();
  if (focused && document.activeElement === document.body)
    holders.find(({ isConnected }) => isConnected)?.focus({ preventScroll: true });
}
