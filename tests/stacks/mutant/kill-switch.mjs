// A flag file, read again when the last reading is old.
import { existsSync } from 'node:fs';
import { DISABLED_FLAG } from './config.mjs';
import { defect } from './defects.mjs';

const REFRESH_MS = defect('kill-switch-refreshes-late') ? 5000 : 200;

let disabled = false;
let readAt = -Infinity;

export function isDisabled({ isWrite }) {
  if (!DISABLED_FLAG || defect('kill-switch-ignored')) return false;
  if (defect(isWrite ? 'kill-switch-spares-writes' : 'kill-switch-spares-reads')) return false;
  if (performance.now() - readAt >= REFRESH_MS) {
    disabled = existsSync(DISABLED_FLAG) || (disabled && defect('kill-switch-latches'));
    readAt = performance.now();
  }
  return disabled;
}
