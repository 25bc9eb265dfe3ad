// A caption file or a draft, as the API takes it. The server decodes it, as the command line does.

import { Problem } from "./api.js";

const MAX_BYTES = 20 * 1024 * 1024;

export async function upload(file) {
  if (/^(audio|video)\//.test(file.type)) throw new Problem("media_file");
  if (file.size > MAX_BYTES) throw new Problem("large_file");
  return { document: await base64(file) };
}

export function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(file.size ? reader.result.split(",").pop() : ""), onerror: reject });
    reader.readAsDataURL(file);
  });
}
