// Prints the hash that the module of hash.rs comes to: node run.mjs MODULE SCENE SCALE TICKS

import { readFile } from "node:fs/promises";

const [path, ...numbers] = process.argv.slice(2);
const { instance } = await WebAssembly.instantiate(await readFile(path));
const hash = BigInt.asUintN(64, instance.exports.final_hash(...numbers.map(Number)));
console.log(hash.toString(16).padStart(16, "0"));
