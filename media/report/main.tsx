import type { Embedded } from '../../src/formats/panel-messages';
import { mount } from '../panel/mount';
import './theme.css';

const { header, digests, events, caveats, triage }: Embedded = JSON.parse(
  document.getElementById('run')?.textContent ?? '',
);
document.body.replaceChildren();
// There is no editor to ask, and all that the report has is sent at once.
const receive = mount();
receive({ type: 'show', header, digests, caveats, triage, live: false });
receive({ type: 'progress', events });
