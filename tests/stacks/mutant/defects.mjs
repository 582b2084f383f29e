// DEFECT switches on one row of defects.tsv, or `none`. Without its `defect(...)` branches the code is sound.
import { readFileSync } from 'node:fs';

const active = process.env.DEFECT ?? 'none';
const rows = readFileSync(new URL('defects.tsv', import.meta.url), 'utf8').trim().split('\n');
if (active !== 'none' && !rows.some((row) => row.startsWith(`${active}\t`))) {
  throw new Error(`DEFECT=${active} is not in defects.tsv.`);
}

export const defect = (name) => name === active;
