import { decodeHTML } from 'entities/decode';

/** The words in HTML, SSML or a subtitle. */
export function withoutMarkup(text: string): string {
  const broken = text.replace(/<\/(p|div|li|h\d)>|<br\s*\/?>/gi, '\n');
  const bare = broken.replace(/<break\b[^<>]*>|<\/s>/g, ' ').replace(/<img\b[^<>]*>/gi, '[image]');
  return decodeHTML(bare.replace(/<[\w/!?][^<>]*>/g, ''))
    .replace(/[^\S\n]+/g, ' ')
    .trim();
}
