// Loads the harness from the command line, since it is on no disk: the module
// to start, then a name and a source for each module.
"use strict";

const [entry, ...sources] = process.argv.slice(1);
/** @type {Map<string, {exports: any}>} */
const loaded = new Map();

/** @param {string} name */
function load(name) {
  if (!name.startsWith("./")) return require(name);
  let found = loaded.get(name);
  if (!found) {
    loaded.set(name, (found = { exports: {} }));
    const source = sources[sources.indexOf(name.slice(2)) + 1];
    require("node:vm").compileFunction(source, ["module", "require"], { filename: name })(found, load);
  }
  return found.exports;
}

load("./" + entry).main(sources);
