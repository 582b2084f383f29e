// The suite's mock servers listen on every address unless they are told otherwise.
import dns from 'node:dns';
import { Server } from 'node:net';

const { listen } = Server.prototype;
const { lookup } = dns;

Server.prototype.listen = function listenOnLoopback(port, ...rest) {
  // Some read their port straight after this call, so the address must resolve at once.
  dns.lookup = (address, options, done) => done(null, [{ address, family: 4 }]);
  try {
    return listen.call(this, port, '127.0.0.1', ...rest.filter((argument) => typeof argument === 'function'));
  } finally {
    dns.lookup = lookup;
  }
};
