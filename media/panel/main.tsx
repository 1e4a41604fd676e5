import { render } from 'preact';
import type { FromPanel, ToPanel } from '../../src/events/panel-messages';
import { App } from './app';
import { initialState, receive } from './state';
import './panel.css';

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };

const host = acquireVsCodeApi();
const state = initialState();
let drawing = false;

// A run can send thousands of events a second, and one drawing a frame is enough.
function redraw(): void {
  if (drawing) return;
  drawing = true;
  requestAnimationFrame(() => {
    drawing = false;
    const page = document.documentElement;
    const following = state.live && page.scrollHeight - page.scrollTop - page.clientHeight < 80;
    render(
      <App state={state} send={(message) => host.postMessage(message)} select={select} />,
      document.body,
    );
    if (following) page.scrollTop = page.scrollHeight;
  });
}

function select(episode: string): void {
  state.selected = episode;
  redraw();
}

window.addEventListener('message', ({ data }: MessageEvent<ToPanel>) => {
  receive(state, data);
  // The end of a run brings its verdict and expectations back into view.
  if (data.type === 'show' || data.type === 'finished') window.scrollTo(0, 0);
  redraw();
});
host.postMessage({ type: 'ready' });
