// The other half of report/packing.cpp.

async function unpackNumbers({packed, offset}) {
  const letters = atob(packed);
  const deflated = new Uint8Array(letters.length);
  for (let i = 0; i < letters.length; ++i) deflated[i] = letters.charCodeAt(i);
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream('deflate'));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const count = planes.length / 4;
  const words = new Uint32Array(count);
  for (let i = 0; i < count; ++i) {
    words[i] = planes[i] | planes[count + i] << 8 | planes[2 * count + i] << 16 | planes[3 * count + i] << 24;
  }
  const numbers = new Float64Array(new Float32Array(words.buffer));
  for (let i = 0; offset !== 0 && i < count; ++i) numbers[i] += offset;
  return numbers;
}

/** Reads the report, with an array in the place of each packed list. */
async function readReport(json) {
  const pending = [];
  const report = JSON.parse(json, function(key, value) {
    if (typeof value?.packed === 'string') pending.push(unpackNumbers(value).then(all => this[key] = all));
    return value;
  });
  await Promise.all(pending);
  return report;
}
