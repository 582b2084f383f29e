/* global document */
import { byId } from './dom.js';

const SECONDS = 60;

function bar(x, bottom, height, className) {
  const made = document.createElementNS('http://www.w3.org/2000/svg', 'rect');
  const shape = { x, y: 100 - bottom - height, width: 0.8, height, class: className };
  for (const [name, value] of Object.entries(shape)) made.setAttribute(name, value);
  return made;
}

/** Requests a second, from the growth of the counters. */
export class Plot {
  #last;
  #rates = [];

  update(history, { requests, faults }) {
    const now = { history, requests, faults, time: performance.now() };
    if (history !== this.#last?.history) this.#last = now;
    const seconds = (now.time - this.#last.time) / 1000;
    if (seconds >= 1) {
      const rate = { all: (requests - this.#last.requests) / seconds, faulted: (faults - this.#last.faults) / seconds };
      // A tab in the background is woken seldom.
      for (let second = 0; second < Math.min(Math.round(seconds), SECONDS); second++) this.#rates.push(rate);
      this.#rates = this.#rates.slice(-SECONDS);
      this.#last = now;
    }
    this.#draw();
  }

  #draw() {
    const peak = Math.max(0, ...this.#rates.map(({ all }) => all));
    const scale = 100 / Math.max(peak, 1);
    const bars = this.#rates.flatMap(({ all, faulted }, place) => {
      const x = SECONDS - this.#rates.length + place;
      return [bar(x, 0, faulted * scale, 'bad'), bar(x, faulted * scale, (all - faulted) * scale, 'good')];
    });
    byId('plot').replaceChildren(...bars);
    byId('peak').textContent = `at most ${Math.round(peak).toLocaleString('en')} a second`;
  }
}
