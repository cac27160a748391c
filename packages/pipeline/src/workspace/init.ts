import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileAtomically } from '@dialometer/formats/output/atomic-file';
import rulesSchema from '../../../../schemas/rules.schema.json' with { type: 'json' };
import { settingsFile } from './layout.ts';

export interface StarterFile {
  readonly file: string;
  /** False where the file was already there. It is never overwritten. */
  readonly created: boolean;
}

/** Writes commented starting points for the settings and for a questionnaire. */
export async function initWorkspace(
  directory: string,
): Promise<Record<'settings' | 'questionnaire', StarterFile>> {
  return {
    settings: await writeOnce(settingsFile(directory), starterSettings()),
    questionnaire: await writeOnce(join(directory, 'questionnaire.json'), STARTER_QUESTIONNAIRE),
  };
}

async function writeOnce(file: string, content: string): Promise<StarterFile> {
  const created = !existsSync(file);
  if (created) await writeFileAtomically(file, content);
  return { file, created };
}

interface RuleSchema {
  readonly description: string;
  readonly properties?: Record<string, { readonly default?: unknown }>;
}

function starterSettings(): string {
  const rules = Object.entries<RuleSchema>(rulesSchema.properties).map(([name, rule]) => {
    const limits = Object.entries(rule.properties ?? {}).map(
      ([limit, schema]) => `"${limit}": ${schema.default}`,
    );
    const value = limits.length > 0 ? `{ ${limits.join(', ')} }` : 'true';
    return `    // ${rule.description}\n    "${name}": ${value}`;
  });
  return `// Every setting is optional, and these are the defaults.
{
  // Which ratings are excluded. Set a rule to false to turn it off. No rule withholds anyone's pay.
  "rules": {
${rules.join(',\n')}
  },

  // What is hidden from raters and platforms.
  "masking": {
    // Names, addresses, contact details, numbers, secrets and health details.
    "builtIn": true,
    // Your own regular expressions, such as "booking": "BK-[0-9]{6}".
    "patterns": {}
  },

  // Modules with readers, rules, learners or platforms of your own, such as "./my-rules.js".
  "extensions": []
}
`;
}

const STARTER_QUESTIONNAIRE = `// What raters are asked about each dialog.
// An edit makes a new version, which keeps the ratings of the questions that did not change.
{
  "id": "my-questionnaire",
  "title": "Rate conversations with an automated assistant",
  "instructions": "Read each conversation, then judge the assistant, not the user.",
  // The question that the verdict is about.
  "target": "helped",
  "questions": [
    {
      "id": "helped",
      "prompt": "How well did the assistant help the user?",
      // "ordinal" and "nominal" take options, "interval" takes min and max, "text" takes neither.
      "type": "ordinal",
      "options": [
        { "value": 1, "label": "Not at all" },
        { "value": 2, "label": "A little" },
        { "value": 3, "label": "Partly" },
        { "value": 4, "label": "Mostly" },
        { "value": 5, "label": "Fully" }
      ],
      // The lowest value that counts as good.
      "goodFrom": 4
    },
    { "id": "comment", "prompt": "What went wrong, if anything?", "type": "text" }
  ]
}
`;
