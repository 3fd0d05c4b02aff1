// https://nodejs.org/api/webstreams.html#utility-consumers
'use strict';

const { Buffer } = require('internal/buffer');

async function buffer(stream) {
  return Buffer.concat(
    await Array.fromAsync(stream, (chunk) => (chunk instanceof Uint8Array ? chunk : Buffer.from(chunk))),
  );
}

async function text(stream) {
  const decoder = new TextDecoder();
  let result = '';
  for await (const chunk of stream)
    result += typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true });
  return result + decoder.decode();
}

const bytes = async (stream) => new Uint8Array(await buffer(stream));

module.exports = {
  arrayBuffer: async (stream) => (await bytes(stream)).buffer,
  blob: async (stream) => new Blob(await Array.fromAsync(stream)),
  buffer,
  bytes,
  text,
  json: async (stream) => JSON.parse(await text(stream)),
};
