import { render } from 'preact';
import type { FromPanel, ToPanel } from '../../src/formats/panel-messages';
import { App } from './app';
import { type Choice, receive, type State } from './state';
import './panel.css';
import './figures.css';
import './transcript.css';
import './overview/overview.css';
import './loop/loop.css';

/** Draws the page, and gives the function that takes its host's messages. */
export function mount(send: (message: FromPanel) => void): (message: ToPanel) => void {
  let state: State | undefined;
  let drawing = false;

  // A run can send thousands of events a second, and one drawing a frame is enough.
  function redraw(): void {
    if (drawing) return;
    drawing = true;
    requestAnimationFrame(() => {
      drawing = false;
      const page = document.documentElement;
      const following =
        state?.live &&
        state.tab === 'episodes' &&
        page.scrollHeight - page.scrollTop - page.clientHeight < 80;
      render(state && <App state={state} send={send} choose={choose} />, document.body);
      if (following) page.scrollTop = page.scrollHeight;
    });
  }

  function choose(choice: Partial<Choice>): void {
    if (choice.tab) window.scrollTo(0, 0);
    Object.assign(state ?? {}, choice);
    redraw();
  }

  return (message) => {
    state = receive(state, message);
    // The end of a run brings its verdict and expectations back into view.
    if (message.type === 'show' || message.type === 'finished') window.scrollTo(0, 0);
    redraw();
  };
}
