// A caption file or a draft, however it was saved, as the API takes it.

import { Problem } from "./api.js";

const MAX_BYTES = 20 * 1024 * 1024;

export async function upload(file) {
  if (/^(audio|video)\//.test(file.type)) throw new Problem("media_file");
  if (file.size > MAX_BYTES) throw new Problem("large_file");
  const bytes = new Uint8Array(await file.arrayBuffer());
  return bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] === 3 ? { document: await base64(file) } : { transcript: text(bytes) };
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result.split(",").pop()), onerror: reject });
    reader.readAsDataURL(file);
  });
}

function text(bytes) {
  const wide = utf16(bytes);
  if (wide) return new TextDecoder(wide).decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** By its byte-order mark, or else by where the zero bytes of its digits and spaces fall. */
function utf16(bytes) {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const head = bytes.subarray(0, 4096);
  const [even, odd] = [0, 1].map((side) => head.filter((byte, at) => byte === 0 && at % 2 === side).length);
  if (Math.max(even, odd) <= head.length / 8) return null;
  return odd > even ? "utf-16le" : "utf-16be";
}
