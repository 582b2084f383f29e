import { byId, element } from './dom.js';

const MOST_ROWS = 200;
/** Under load the page shows the newest part of the history, and leaves out the rest. */
const MOST_BYTES = 48_000;
const ENDINGS = { reset: 'reset', closed: 'closed', garbage: 'garbage', client_left: 'client left' };

/** The table of events, newest first. */
export class Feed {
  #history = 0;
  #next = 0;
  #requests = new Map();

  /** `read` gives the page of the history that begins at an offset. */
  async update({ id, bytes }, read) {
    if (id !== this.#history) this.#clear(id);
    if (bytes <= this.#next) return;
    const from = Math.max(this.#next, bytes - MOST_BYTES);
    const page = await read(from);
    if (page.history !== id) return;
    if (from > this.#next) byId('skipped').textContent = 'the newest only; the history has them all';
    this.#next = page.next;
    for (const event of page.events) this.#add(event);
    while (byId('events').rows.length > MOST_ROWS) byId('events').lastChild.remove();
    for (const [request, { row }] of this.#requests) if (!row.isConnected) this.#requests.delete(request);
  }

  #clear(history) {
    this.#history = history;
    this.#next = 0;
    this.#requests.clear();
    byId('events').replaceChildren();
    byId('skipped').textContent = '';
    byId('empty').hidden = false;
  }

  #add(event) {
    const request = this.#requests.get(event.request);
    if (event.event === 'request') this.#addRequest(event);
    if (event.event === 'response') request?.response.replaceChildren(describeResponse(event, request.t));
    if (event.event === 'commit' && request) request.ledger.append(`commit ${event.id}`);
    if (event.event === 'commit' && !request) addMark(event, 'commit', `commit ${event.id}, of request ${event.request}`);
    if (event.event === 'phase') addMark(event, event.fault ? 'bad' : 'good', event.name);
    if (event.event === 'intent') addMark(event, 'quiet', `call ${event.id} begins on ${event.tool}`);
    if (event.event === 'answer') addMark(event, 'quiet', `call ${event.call} ends: ${describeAnswer(event)}`);
  }

  #addRequest(event) {
    const line = element('div', '', `${event.method} ${event.target}`);
    const asked = element('td', '', line, element('div', 'quiet', event.body ?? ''));
    asked.title = [...asked.children].map((part) => part.textContent).join('\n');
    const fault = element('td', 'bad', event.role === 'unrouted' ? 'no route' : (event.note ?? ''));
    const response = element('td', '', element('span', 'warn', 'waiting'));
    const ledger = element('td', 'commit');
    this.#requests.set(event.id, { t: event.t, response, ledger, row: addRow(event, '', asked, fault, response, ledger) });
    byId('empty').hidden = true;
  }
}

function addRow(event, className, ...cells) {
  const row = element('tr', className, element('td', 'number quiet', (event.t / 1e6).toFixed(3)), ...cells);
  byId('events').prepend(row);
  return row;
}

function addMark(event, className, text) {
  addRow(event, 'mark', Object.assign(element('td', className, text), { colSpan: 4 }));
}

function describeResponse({ t, status, ending, replayed }, asked) {
  const took = t - asked >= 50_000 && `after ${((t - asked) / 1e6).toFixed(2)} s`;
  const words = [status, ENDINGS[ending], replayed && 'replayed', took].filter(Boolean);
  return element('span', ending === 'answered' && status < 400 ? 'good' : 'bad', words.join(' '));
}

function describeAnswer({ outcome, unknown_outcome: unknown, fallback, text }) {
  const told = (unknown && 'unknown') || (fallback && 'fallback') || (outcome.endsWith('error') ? 'failure' : outcome);
  return text ? `${told}, ${text}` : told;
}
