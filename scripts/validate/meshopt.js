// Holds a GLB with EXT_meshopt_compression to meshoptimizer's own decoder.
import { MeshoptDecoder } from 'meshoptimizer/decoder';

const extension = 'EXT_meshopt_compression';
await MeshoptDecoder.ready;

/** @param {Buffer} glb */
function parse(glb) {
  const end = 20 + glb.readUInt32LE(12);
  return { document: JSON.parse(glb.toString('utf8', 20, end)), buffer: glb.subarray(end + 8) };
}

/** @param {Buffer} file */
export function isCompressed(file) {
  return file.toString('latin1', 0, 4) === 'glTF' && Boolean(parse(file).document.extensionsUsed?.includes(extension));
}

/**
 * The extension lets the filters that normalise differ by one unit between decoders.
 * @param {Buffer} a
 * @param {Buffer} b
 * @param {{filter?: string, byteStride: number}} stream
 */
function alike(a, b, { filter, byteStride }) {
  if (a.length !== b.length || (filter !== 'OCTAHEDRAL' && filter !== 'QUATERNION')) return a.equals(b);
  const size = byteStride / 4;
  for (let at = 0; at < a.length; at += size) {
    if (Math.abs(a.readIntLE(at, size) - b.readIntLE(at, size)) > 1) return false;
  }
  return true;
}

/**
 * @param {Buffer} compressed
 * @param {Buffer} plain The same file, as bake has decoded it.
 * @returns {{pointer: string, message: string}[]}
 */
export function decodingFaults(compressed, plain) {
  const [ours, want] = [parse(compressed), parse(plain)];
  const bytes = (/** @type {Buffer} */ buffer, { byteOffset = 0, byteLength = 0 }) => buffer.subarray(byteOffset, byteOffset + byteLength);
  const faults = [];
  for (const [index, view] of ours.document.bufferViews.entries()) {
    const stream = view.extensions?.[extension];
    if (!stream) continue;
    const pointer = `/bufferViews/${index}`;
    const decoded = Buffer.alloc(stream.count * stream.byteStride);
    try {
      MeshoptDecoder.decodeGltfBuffer(decoded, stream.count, stream.byteStride, bytes(ours.buffer, stream), stream.mode, stream.filter);
      if (!alike(decoded, bytes(want.buffer, want.document.bufferViews[index]), stream)) faults.push({ pointer, message: 'meshoptimizer reads other numbers' });
    } catch (error) {
      faults.push({ pointer, message: String(error) });
    }
  }
  return faults;
}
