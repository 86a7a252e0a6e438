// Compiles shaders with Dawn, which rejects invalid WGSL that the binding's older compiler lets through.
//
//   go run ./scripts/shaders | node scripts/shaders/validate.js
import { readFileSync } from 'node:fs';
import { create } from 'webgpu';

/** @type {Record<string, string>} */
const shaders = JSON.parse(readFileSync(0, 'utf8'));
const gpu = create(['backend=null']);
const device = await (await gpu.requestAdapter()).requestDevice();
let failed = 0;
for (const [name, code] of Object.entries(shaders)) {
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code });
  if (code.includes('@compute')) {
    device.createComputePipeline({ layout: 'auto', compute: { module } }); // This holds it to the default limits too.
  }
  const error = await device.popErrorScope();
  const { messages } = await module.getCompilationInfo();
  if (error || messages.length > 0) {
    failed++;
    console.error(`${name}: ${error?.message ?? messages.map((m) => `line ${m.lineNum}: ${m.message}`).join('\n')}`);
  }
}
const names = Object.keys(shaders);
console.log(`${names.length - failed} of ${names.length} shaders are valid: ${names.join(', ')}`);
device.destroy();
process.exit(failed > 0 ? 1 : 0);
