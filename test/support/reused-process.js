// Runs the built program that it is given once for each message, as if started anew each time.
// It is JavaScript because loading TypeScript would take longer than most runs do.

import { once } from 'node:events';
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';

const program = process.argv[2];
const { exit, send, stdout, stderr } = process;
let runs = 0;

/** Returns a function that removes the listeners which have been added since. */
function markListeners(emitter) {
  const marked = new Set(emitter.eventNames().flatMap((name) => emitter.listeners(name)));
  return () => {
    for (const name of emitter.eventNames()) {
      const added = emitter.listeners(name).filter((listener) => !marked.has(listener));
      for (const listener of added) emitter.off(name, listener);
    }
  };
}

async function run({ args, cwd, env }) {
  const resets = [process, stdout].map(markListeners);
  process.argv.splice(2, Infinity, ...args);
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);

  // The run is over when a process of its own would end: when it has nothing left to wait for.
  const over = once(process, 'beforeExit');
  process.channel.unref();
  // Node loads the entry anew under a new address, and keeps what the entry imports.
  await import(`${pathToFileURL(program)}?${++runs}`);
  await over;
  process.channel.ref();

  for (const reset of resets) reset();
  send.call(process, { exitCode: process.exitCode ?? 0 });
  process.exitCode = undefined;
}

for (const [stream, target] of Object.entries({ stdout, stderr })) {
  target.write = (text, ...rest) =>
    send.call(
      process,
      { stream, text: `${text}` },
      rest.findLast((it) => it instanceof Function),
    );
}
// No test cuts the power, and the disk would keep every commit waiting.
fs.fsyncSync = () => {};

// The database's owner ends itself once it has closed everything.
process.exit = (code = process.exitCode) => code && exit(code);
process.on('message', run);
