// Usage: node reset.mjs PORT. Stands in for what resets a real sandbox, such as `docker compose restart`.
const response = await fetch(`http://127.0.0.1:${process.argv[2]}/reset`, { method: 'POST' });
if (!response.ok) throw new Error(`The reset was answered ${response.status}.`);
