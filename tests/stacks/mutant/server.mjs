// A sound stack into which one defect at a time can be switched, to prove that each check sees it.
import { PORT } from './config.mjs';
import { serveMcp } from './mcp.mjs';
import { serveProxy } from './proxy.mjs';

if (PORT) serveProxy(Number(PORT));
else serveMcp();
