import type { CorpusContents } from '@dialometer/store/import/corpus-contents';
import { corpusContents } from '@dialometer/store/import/corpus-contents';
import type { Workspace } from '../workspace/workspace.ts';

export async function describeCorpora({ db }: Workspace): Promise<{ corpora: CorpusContents[] }> {
  return { corpora: await corpusContents(db) };
}
