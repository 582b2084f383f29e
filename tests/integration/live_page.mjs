// Drives the live page in Chromium. FAULTDRILL is the program; SCREENSHOTS, if set, is a folder for pictures.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
  args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
});
after(() => browser.close());

const ROUTES = {
  routes: [{ name: 'pay', match: 'POST /payments' }, { name: 'invoice', match: 'GET /invoices/{id}' }],
  checks: ['no-duplicate-effects', 'bounded-attempts', 'reconciles-lost-writes'],
};

/** A server and a tab of its own for one test, which fails if the page throws or asks another site for anything. */
async function start(t, { routes = ROUTES, token = '' } = {}) {
  const env = { ...process.env, FAULTDRILL_CONTROL_TOKEN: token };
  const server = spawn(process.env.FAULTDRILL, ['serve', '--port', '0'], { env, stdio: ['ignore', 'pipe', 'ignore'] });
  t.after(() => server.kill());
  const [backend, control] = String(await once(server.stdout, 'data')).match(/http:\S+/g);
  const ask = async (method, path, body) => {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(control + path, { method, headers, body: JSON.stringify(body) });
    assert.ok(response.ok, `${method} ${path}`);
    return response.json();
  };
  await ask('PUT', '/routes', routes);

  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const troubles = [];
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('request', (request) => request.url().startsWith(`${control}/`) || troubles.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(troubles, []);
  });
  const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  const click = (name) => page.getByRole('button', { name, exact: true }).click();
  const send = (path, options) => fetch(backend + path, options).then(({ status }) => status, () => 0);
  const picture = (name) => process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
  return { server, backend, ask, page, open: () => page.goto(control), see, click, send, picture };
}

test('its buttons inject a fault and heal', async (t) => {
  const { page, open, see, click, send } = await start(t);
  await open();
  await page.selectOption('#route', 'invoice');
  await click('503');
  await see('#state', 'fault set');
  assert.equal(await send('/invoices/1'), 503);
  assert.equal(await send('/payments', { method: 'POST' }), 200);
  await see('#events tr', /POST \/payments.*200.*commit 1/);

  await click('Hang');
  await see('#routes', 'hang');
  const hanging = send('/invoices/2');
  await see('#events tr', /invoices\/2.*waiting/);
  await click('Heal');
  assert.equal(await hanging, 0);
  await see('#events tr', /invoices\/2.*reset/);
  assert.equal(await send('/invoices/3'), 200);

  await page.fill('#script', '{staus: 500}');
  await click('Inject');
  await see('#refusal', 'did you mean "status"?');
});

test('it shows a passing verdict, then a failing one', async (t) => {
  const { ask, open, see, click, send, picture } = await start(t);
  await open();
  for (const [verdict, headers] of [['pass', { 'idempotency-key': 'k' }], ['fail', {}]]) {
    await ask('PUT', '/script', { route: 'pay', script: { drop: 'reset', commit: true } });
    const { token } = await ask('POST', '/calls', { route: 'pay' });
    const request = { method: 'POST', headers, body: JSON.stringify({ reference: token, amount: 120 }) };
    assert.deepEqual([await send('/payments', request), await send('/payments', request)], [0, 200]);
    await ask('POST', `/calls/${token}/end`, { outcome: 'success' });
    await see('#events tr', token);
    await click('Judge');
    await see('#verdict', verdict);
    await picture(verdict);
  }
  await see('#checks', '2 commits for 1 intent');
});

test('markup and odd bytes stay text, and credentials stay out', async (t) => {
  const markup = '<img src=x><b id=bold>';
  const { ask, page, open, see, click, send } = await start(t, { routes: { routes: [{ name: markup, match: 'POST /*' }] } });
  const { token } = await ask('POST', '/calls');
  const headers = { authorization: 'Bearer SECRET-one', cookie: 'sid=SECRET-two' };
  const body = Buffer.concat([Buffer.from(`${token}${markup}\x1b\u202e`), Buffer.from([0xff])]);
  await send('/pay?api_key=SECRET-three', { method: 'POST', headers, body });
  await ask('POST', `/calls/${token}/end`, { outcome: 'failure', text: `${markup} SECRET-one` });
  await open();
  await see('#events', `${markup}\\u001b\\u202e\ufffd`);
  await see('#events', `failure, ${markup}`);
  await see('#routes', markup);
  await page.fill('#script', markup);
  await click('Inject');
  await see('#refusal', markup);
  assert.equal(await page.locator('img, #bold').count(), 0);
  assert.doesNotMatch(await page.content(), /SECRET/);
});

test('it opens on the newest of 100,000 attempts', async (t) => {
  const { backend, ask, page, open, see, picture } = await start(t);
  await ask('PUT', '/script', { script: { status: 503, chance: 0.2, times: 'forever' } });
  const socket = connect(new URL(backend).port, '127.0.0.1').resume();
  socket.write('GET /invoices/1 HTTP/1.1\r\n\r\n'.repeat(99_999));
  socket.write('GET /invoices/last HTTP/1.1\r\nConnection: close\r\n\r\n');
  await once(socket, 'close');
  const began = performance.now();
  await open();
  await see('#events tr', '/invoices/last');
  t.diagnostic(`opened in ${Math.round(performance.now() - began)} ms`);
  await see('#requests', '100,000');
  assert.ok((await page.locator('#events tr').count()) <= 200);
  await picture('large');
});

test('it asks for the token, follows a session, and says when the server has gone', async (t) => {
  const { server, ask, page, open, see, click } = await start(t, { token: 'open-sesame' });
  const { backend } = await ask('POST', '/sessions', { name: 'other' });
  await open();
  await page.fill('#token', 'open-sesame');
  await click('Connect');
  await page.selectOption('#session', 'other');
  await see('#backend', backend);
  await click('Refuse connections');
  await see('#state', 'refusing');
  assert.equal((await ask('GET', '/status')).refusing, false);
  server.kill();
  await see('#trouble', 'does not answer');
});
