// Preloaded into every thread of the writer: prints each file that the operating system has really synced.
const fs = require('node:fs');

const { openSync, fsyncSync } = fs;
/** @type {Map<number, string>} */
const paths = new Map();

fs.openSync = (path, ...rest) => {
  const descriptor = openSync(path, ...rest);
  paths.set(descriptor, String(path));
  return descriptor;
};

fs.fsyncSync = (descriptor) => {
  fsyncSync(descriptor);
  fs.writeSync(1, `synced ${paths.get(descriptor)}\n`);
};
