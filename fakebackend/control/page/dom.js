/* global document */

export const byId = (id) => document.getElementById(id);

// Control characters would be invisible, and direction marks would reorder their neighbours.
const HIDDEN = /[\p{Cc}\p{Bidi_Control}]/gu;
const visible = (text) => text.replace(HIDDEN, (mark) => `\\u${mark.codePointAt(0).toString(16).padStart(4, '0')}`);

/** Strings among the children become text nodes. Nothing on this page is parsed as markup. */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.map((child) => (typeof child === 'string' ? visible(child) : child)));
  return made;
}

export function showBadge(id, text, className) {
  Object.assign(byId(id), { textContent: text, className: `badge ${className}`, hidden: false });
}

/** An empty message hides it. */
export function showMessage(id, message) {
  Object.assign(byId(id), { textContent: message, hidden: !message });
}

/** Takes [value, label] pairs. A list that has not changed is left alone, since it may be open. */
export function setOptions(select, pairs, chosen = select.value) {
  if (pairs.length === select.length && pairs.every(([value], place) => select[place].value === value)) return;
  const option = ([value, label]) => Object.assign(element('option', '', label), { value, selected: value === chosen });
  select.replaceChildren(...pairs.map(option));
}
