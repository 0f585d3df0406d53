// Keeps the page current, and turns its buttons into calls of the API. Nothing here builds markup
// from text: the server renders, and names reach the page only through textContent.
'use strict';

const html = document.documentElement;
const REFRESH_MS = 5000;
const TIMEOUT_MS = 15000;
const $ = (selector, within = document) => within.querySelector(selector);

// The theme is set before the first paint, which is why this script is not deferred.
function storedTheme(theme) {
  try {
    if (theme) localStorage.setItem('bergwatch.theme', theme);
    return localStorage.getItem('bergwatch.theme');
  } catch {
    return theme; // Storage is switched off: the choice lasts as long as the page.
  }
}
if (storedTheme()) html.dataset.theme = storedTheme();

function switchTheme() {
  const dark = html.dataset.theme
    ? html.dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  html.dataset.theme = storedTheme(dark ? 'light' : 'dark');
}

// Refreshing

/** Makes a node like another in place, so that focus, selection and open details survive. */
function morph(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (node.nodeName !== fresh.nodeName || node.id !== fresh.id) {
    node.replaceWith(fresh);
  } else if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = fresh.nodeValue;
  } else if (!node.matches('form:focus-within')) {
    for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
      if (name === 'open') continue;
      if (fresh.hasAttribute(name)) node.setAttribute(name, fresh.getAttribute(name));
      else node.removeAttribute(name);
    }
    const [olds, news] = [[...node.childNodes], [...fresh.childNodes]];
    news.forEach((child, i) => (olds[i] ? morph(olds[i], child) : node.append(child)));
    olds.slice(news.length).forEach((child) => child.remove());
  }
}

let latestRefresh = 0;
let paused = false;

async function refresh() {
  const refreshId = ++latestRefresh;
  let fresh;
  try {
    const reply = await fetch(location.href, {
      headers: { Accept: 'text/html' },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    fresh = new DOMParser().parseFromString(await reply.text(), 'text/html');
  } catch {
    fresh = null;
  }
  if (refreshId !== latestRefresh) return;
  // A proxy's error page counts as no answer.
  const lost = !fresh?.getElementById('live');
  html.classList.toggle('lost', lost);
  $('#lost').hidden = !lost;
  $('main').removeAttribute('aria-busy');
  if (lost) return;
  document.title = fresh.title;
  document.querySelectorAll('[data-live]').forEach((part) => morph(part, fresh.getElementById(part.id)));
  markTarget();
}

async function keepRefreshing() {
  if (!paused && !document.hidden && !$('#sign-in-page')) await refresh();
  setTimeout(keepRefreshing, REFRESH_MS);
}

function togglePause(button) {
  paused = !paused;
  html.classList.toggle('paused', paused);
  button.setAttribute('aria-pressed', paused);
  if (!paused) refresh();
}

/** Marks the incident that the address names. The browser's own :target forgets a replaced one. */
function markTarget() {
  const id = location.hash.slice(1);
  const target = id.startsWith('incident-') ? document.getElementById(id) : null;
  $('.targeted')?.classList.remove('targeted');
  target?.classList.add('targeted');
  const elsewhere = $('#elsewhere');
  if (elsewhere) {
    elsewhere.hidden = !id.startsWith('incident-') || Boolean(target);
    $('a', elsewhere).search = new URLSearchParams({ id: id.slice('incident-'.length) });
  }
}

// Filters

let typing;

function applyFilters(form) {
  const given = [...new FormData(form)].filter(([, value]) => value !== '');
  const query = String(new URLSearchParams(given));
  history.replaceState(null, '', location.pathname + (query && `?${query}`));
  $('main').setAttribute('aria-busy', 'true');
  refresh();
}

// Actions

async function call(method, path, { body, token } = {}) {
  let reply;
  try {
    reply = await fetch(html.dataset.root + path, {
      method,
      headers: {
        ...(body && { 'Content-Type': 'application/json' }),
        ...(token && { Authorization: `Bearer ${token}` }),
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
  } catch {
    throw new Error('bergwatch did not answer. Check that it is running, then try again.');
  }
  if (reply.ok) return reply;
  const failure = await reply.json().catch(() => ({}));
  const message = failure.error?.message ?? `The server answered ${reply.status}. Try again.`;
  throw Object.assign(new Error(message), { status: reply.status });
}

function announce(message) {
  const toast = $('#toast');
  toast.textContent = message;
  setTimeout(() => toast.textContent === message && (toast.textContent = ''), 6000);
}

/** Shows and enables the fields that are named, and no others. */
function showFields(form, names) {
  for (const field of form.querySelectorAll('[data-field]')) {
    field.hidden = field.disabled = !names.includes(field.dataset.field);
  }
}

// Copied from the button when it is pressed: a refresh must not change what is being agreed to.
let pending;

function openAction(button) {
  pending = { ...button.dataset, fields: (button.dataset.fields ?? '').split(' ') };
  const form = $('#action form');
  form.reset();
  showFields(form, pending.fields);
  form.elements.pattern.value = pending.pattern ?? '';
  $('h2', form).textContent = pending.title;
  $('[type=submit]', form).textContent = pending.confirm;
  $('.subject', form).textContent = pending.subject ?? '';
  $('.consequence', form).textContent = pending.consequence ?? '';
  $('.error', form).textContent = '';
  if (pending.fields[0]) $('#action').showModal();
  else submitAction(form);
}

async function submitAction(form) {
  const { token, ...body } = Object.fromEntries(new FormData(form));
  if (pending.sequence) body.sequence = Number(pending.sequence);
  const submit = $('[type=submit]', form);
  submit.disabled = true;
  try {
    if (token) await call('POST', 'session', { token });
    const given = Object.keys(body).length > 0;
    const reply = await call(pending.method ?? 'POST', pending.call, given ? { body } : {});
    $('#action').close();
    announce(reply.status === 202 ? (pending.sent ?? 'Sent. It will show here shortly.') : pending.done);
  } catch (error) {
    if (!$('#action').open) $('#action').showModal();
    const needsToken = error.status === 401;
    $('.error', form).textContent = needsToken && !token ? 'This needs the API token.' : error.message;
    if (needsToken) {
      showFields(form, [...pending.fields, 'token']);
      form.elements.token.select();
    }
  } finally {
    submit.disabled = false;
    refresh();
  }
}

async function signIn(form) {
  try {
    await call('POST', 'session', { token: form.elements.token.value });
    if (location.pathname.endsWith('/sign-in')) location.assign(html.dataset.root);
    else location.reload();
  } catch (error) {
    $('.error', form).textContent = error.message;
  }
}

const commands = {
  theme: switchTheme,
  pause: togglePause,
  cancel: () => $('#action').close(),
  signOut: () => call('DELETE', 'session').finally(() => location.reload()),
};

document.addEventListener('click', (event) => {
  const button = event.target.closest('button');
  if (button?.dataset.call) openAction(button);
  else commands[button?.dataset.command]?.(button);
});

document.addEventListener('submit', (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.matches('.filters')) applyFilters(form);
  else if (form.closest('#action')) submitAction(form);
  else signIn(form);
});

document.addEventListener('input', (event) => {
  const form = event.target.closest('.filters');
  if (!form) return;
  clearTimeout(typing);
  typing = setTimeout(() => applyFilters(form), event.target.matches('select') ? 0 : 250);
});

document.addEventListener('keydown', (event) => {
  const search = $('input[name=q]');
  if (event.key === '/' && search && !event.target.closest('input, select, textarea, dialog')) {
    event.preventDefault();
    search.focus();
  }
});

document.addEventListener('visibilitychange', () => {
  if (!paused && !document.hidden && !$('#sign-in-page')) refresh();
});
window.addEventListener('hashchange', markTarget);
document.addEventListener('DOMContentLoaded', () => {
  markTarget();
  setTimeout(keepRefreshing, REFRESH_MS);
});
