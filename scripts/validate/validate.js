// Bakes every model under some folders in several ways, and fails if Khronos's
// validator finds a kind of error in an output that its input did not have,
// or if meshoptimizer's decoder reads a compressed output otherwise than bake does.
//
//   node validate.js BAKE FOLDER...
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import validator from 'gltf-validator';
import { decodingFaults, isCompressed } from './meshopt.js';

/**
 * @typedef {{code: string, message: string, severity: number, pointer?: string}} Issue
 * @typedef {{model: string, posed?: {locals?: object, weights?: object}[]}} Expected
 * @typedef {{args: string[], output: string, mayRefuse?: RegExp}} Job
 */

const [program, ...folders] = process.argv.slice(2);
if (folders.length === 0) {
  console.error('usage: node validate.js BAKE FOLDER...');
  process.exit(2);
}
const scratch = mkdtempSync(join(tmpdir(), 'sinew-validate-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));
let checked = 0;
let compressed = 0;
let failures = 0;

/**
 * @param {string} path
 * @returns {Promise<Issue[]>}
 */
async function errorsIn(path) {
  try {
    const report = await validator.validateBytes(new Uint8Array(readFileSync(path)), {
      maxIssues: 0,
      externalResourceFunction: async (/** @type {string} */ uri) =>
        new Uint8Array(readFileSync(join(dirname(path), decodeURIComponent(uri)))),
    });
    return report.issues.messages.filter((/** @type {Issue} */ issue) => issue.severity === 0);
  } catch (error) {
    return [{ code: 'UNREADABLE', message: String(error), severity: 0 }];
  }
}

/**
 * The validator does not look inside compressed views, so it also gets the file without them.
 * @param {string} path
 * @returns {Promise<Issue[]>}
 */
async function errorsInOutput(path) {
  const errors = await errorsIn(path);
  if (!isCompressed(readFileSync(path))) return errors;
  compressed++;
  const plain = join(scratch, 'plain.glb');
  execFileSync(resolve(program), ['convert', path, '--compress=false', '-o', plain], { stdio: 'pipe' });
  const faults = decodingFaults(readFileSync(path), readFileSync(plain));
  return [...errors, ...faults.map((fault) => ({ code: 'MESHOPT', severity: 0, ...fault })), ...await errorsIn(plain)];
}

/**
 * @param {Job} job
 * @param {Issue[]} inherited The input's own errors.
 */
async function check({ args, output, mayRefuse }, inherited) {
  const path = join(scratch, output);
  const run = spawnSync(resolve(program), [...args, '-o', path], { encoding: 'utf8' });
  if (run.status === 1 && mayRefuse?.test(run.stderr)) return;
  const faults = run.status !== 0
    ? [String(run.error ?? run.stderr).trim()]
    : (await errorsInOutput(path))
      .filter((issue) => !inherited.some(({ code }) => code === issue.code))
      .map((issue) => `${issue.code} at ${issue.pointer}: ${issue.message}`);
  checked++;
  if (faults.length > 0) {
    failures++;
    console.error(`bake ${args.join(' ')}\n  ${faults.slice(0, 3).join('\n  ')}`);
  }
}

/**
 * @param {string} model
 * @param {Expected} expected
 * @returns {Job[]}
 */
function jobsFor(model, expected) {
  const pose = join(scratch, 'pose.json');
  const { locals, weights } = expected.posed?.[0] ?? {};
  writeFileSync(pose, JSON.stringify({ locals, weights }));
  return [
    { args: ['convert', model], output: 'converted.glb' },
    { args: ['rest', model, '--pose', pose], output: 'posed.glb' },
    { args: ['rest', model, '--pose', pose, '--static'], output: 'static.gltf' },
    { args: ['rest', model, '--bind'], output: 'bind.glb', mayRefuse: /has no skin/ },
    { args: ['rest', model, '--apose'], output: 'apose.glb', mayRefuse: /not a humanoid/ },
    { args: ['retarget', model, model, '--clip', '#0', '--from', '0.01'], output: 'merged.glb', mayRefuse: /no clip|ends at/ },
    { args: ['retarget', model, 'demo', '--clip', 'walk'], output: 'walk.glb', mayRefuse: /cannot be matched/ },
    { args: ['convert', model, '--compress'], output: 'compressed.glb' },
    ...[
      ['--clip', '#0', '--from', '0.01', '--copy', 'copy', '--speed', '2', '--reverse', '--mirror', '--event', 'start@0'],
      ['--loop', '--reduce', '--compress'],
      ['--root-motion', 'extract'],
      ['--scale', '2', '--turn', '90'],
    ].map((flags) => ({ args: ['edit', model, ...flags], output: 'edited.glb', mayRefuse: /no clips|ends at|would do nothing/ })),
  ];
}

await check({ args: ['demo'], output: 'demo.glb' }, []);
await check({ args: ['demo'], output: 'demo.gltf' }, []);
await check({ args: ['demo', '--with-levels', '--compress'], output: 'demo.glb' }, []);
for (const job of jobsFor('demo', { model: 'demo' })) await check(job, []);
for (const folder of folders) {
  const cases = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('expected.json')).sort();
  if (cases.length === 0) {
    failures++;
    console.error(`${folder} has no expected.json`);
  }
  for (const name of cases) {
    /** @type {Expected} */
    const expected = JSON.parse(readFileSync(join(folder, name), 'utf8'));
    const model = join(folder, dirname(name), expected.model);
    const inherited = /\.(bvh|fbx)$/i.test(model) ? [] : (await errorsIn(model)).filter(({ code }) => code !== 'UNREADABLE');
    for (const job of jobsFor(model, expected)) await check(job, inherited);
  }
}
console.log(`${checked} outputs, ${compressed} of them compressed, ${failures} with new errors`);
process.exitCode = failures > 0 || compressed === 0 ? 1 : 0;
