/* global document, location */
import { byId, element, setOptions, showBadge, showMessage } from './dom.js';
import { Feed } from './feed.js';
import { Plot } from './plot.js';

const POLL_MS = 250;
const session = new URLSearchParams(location.search).get('session') ?? 'default';
const feed = new Feed();
const plot = new Plot();
let paused = false;

async function ask(method, path, query, body) {
  const token = sessionStorage.getItem('token');
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, { method, headers, body });
  const answer = await response.json();
  byId('login').hidden = response.status !== 401;
  if (!response.ok) throw new Error(response.status === 401 ? 'This server asks for its token.' : answer.error.message);
  return answer;
}

const count = (number) => number.toLocaleString('en');

function routeRow({ name, script, requests, faults }) {
  const title = element('td', '', name, element('div', 'bad', script));
  return element('tr', '', title, element('td', 'number', count(requests)), element('td', 'number', count(faults)));
}

function counterTile(name, value) {
  const tile = element('div', '', element('dt', '', name.replace('_', ' ')), element('dd', '', count(value)));
  return Object.assign(tile, { id: name });
}

function showStatus({ backend, refusing, routes, counters, history }) {
  const fault = (refusing && 'refusing connections') || (routes.some(({ script }) => script) && 'fault set');
  showBadge('state', fault || 'healthy', fault ? 'bad' : 'good');
  byId('backend').textContent = backend;
  setOptions(byId('route'), [['', 'every route'], ...routes.map(({ name }) => [name, name])]);
  byId('routes').replaceChildren(...routes.map(routeRow));
  const shown = ['requests', 'faults', 'held_requests', 'commits', 'pending_commits', 'calls'];
  byId('counters').replaceChildren(...shown.map((name) => counterTile(name, counters[name])));
  plot.update(history.id, counters);
}

function showVerdict({ verdict, scenarios }) {
  showBadge('verdict', verdict, verdict);
  byId('judged').textContent = `at ${new Date().toLocaleTimeString('en-GB')}`;
  const item = (check) =>
    element('li', '', element('b', check.verdict, check.verdict), ` ${check.name}`, element('div', 'quiet', check.summary));
  byId('checks').replaceChildren(...scenarios[0].checks.map(item));
}

async function refresh() {
  const { sessions } = await ask('GET', 'sessions');
  const names = new Set([...sessions.map((each) => each.session), session]);
  setOptions(byId('session'), [...names].map((name) => [name, name]), session);
  const status = sessions.find((each) => each.session === session);
  if (!status) throw new Error(`There is no session "${session}".`);
  showStatus(status);
  if (!paused) await feed.update(status.history, (from) => ask('GET', 'history', { session, from }));
}

async function poll() {
  try {
    await refresh();
    showMessage('trouble', '');
  } catch (error) {
    showBadge('state', 'not connected', 'warn');
    showMessage('trouble', error instanceof TypeError ? 'The server does not answer.' : error.message);
  }
  setTimeout(poll, POLL_MS);
}

function on(target, kind, action) {
  target.addEventListener(kind, async (event) => {
    event.preventDefault();
    try {
      await action();
      showMessage('refusal', '');
    } catch (error) {
      showMessage('refusal', error.message);
    }
  });
}

// The body is YAML, in which the script stands as it was typed.
function inject(script) {
  return ask('PUT', 'script', { session }, `route: ${JSON.stringify(byId('route').value)}\nscript: ${script}`);
}

for (const button of document.querySelectorAll('[data-script]')) {
  button.title = button.dataset.script;
  on(button, 'click', () => inject((byId('script').value = button.dataset.script)));
}
on(byId('custom'), 'submit', () => inject(byId('script').value));
on(byId('refuse'), 'click', () => ask('POST', 'refuse', { session }));
on(byId('heal'), 'click', () => ask('POST', 'heal', { session }));
on(byId('judge'), 'click', async () => showVerdict(await ask('GET', 'verdict', { session })));
on(byId('pause'), 'click', () => {
  paused = !paused;
  byId('pause').textContent = paused ? 'Resume' : 'Pause';
});
on(byId('session'), 'change', () => (location.search = new URLSearchParams({ session: byId('session').value })));
on(byId('login'), 'submit', () => sessionStorage.setItem('token', byId('token').value.trim()));
poll();
