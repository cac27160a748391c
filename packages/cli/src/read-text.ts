import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';

/** A text file that an option names, or standard input for "-". */
export async function readText(file: string): Promise<string> {
  const { textOf } = await import('@dialometer/formats/input/text');
  return text(textOf(file, file === '-' ? process.stdin : createReadStream(file)));
}
