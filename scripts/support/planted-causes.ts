// Simulated logs of a shop's agent, in whose second version one thing goes wrong.

import type { Dialog, Turn } from '@dialometer/core/dialog';
import type { Random } from '@dialometer/core/random';

const TOPICS = {
  refund: ['I want a refund for my', 'Can I get a refund on the', 'Please refund the'],
  delivery: ['The delivery is late for my', 'When is the delivery of my', 'No delivery yet of my'],
  invoice: ['I need an invoice for the', 'The invoice is wrong for my', 'Send the invoice for my'],
  warranty: [
    'Is there a warranty on my',
    'I claim warranty for the',
    'How long is the warranty on a',
  ],
  discount: [
    'Is there a discount on the',
    'My discount failed on the',
    'Any discount for a second',
  ],
  repair: ['I need a repair of my', 'What does it cost to repair a', 'Can you repair my'],
};
const GOODS = ['kettle', 'laptop', 'sofa', 'bicycle', 'camera', 'jacket', 'printer', 'mattress'];
const TOOLS = ['find_order', 'check_stock', 'send_mail', 'open_ticket', 'update_cart', 'read_faq'];
const REPLIES = [
  'Let me look into that for you.',
  'One moment while I check our records.',
  'Our terms cover this in section 4.',
  'You can also do this in the app.',
  'I have made a note of your request.',
  'That normally takes a few working days.',
];
const REGIONS = ['north', 'south', 'east', 'west', 'islands', 'abroad'];
const LAST_WORDS = {
  good: ['Thanks, that helps.', 'Great, thank you.'],
  bad: ['That is not what I asked.', 'This is useless.'],
  neutral: ['Okay.', 'I see.', 'Bye.'],
};

/** What each kind of cause can be. Each is in about a sixth of the dialogs of both versions. */
export const CAUSES = { tool: TOOLS, topic: Object.keys(TOPICS), reply: REPLIES, meta: REGIONS };

export interface Planted {
  readonly kind: keyof typeof CAUSES;
  readonly value: string;
  /** The share of good dialogs with it, in v2. */
  readonly goodShare: number;
}

const USUAL_GOOD_SHARE = 0.75;

export function plantedLogs(random: Random, count: number, planted?: Planted) {
  const chance = (probability: number) => random.uniform() < probability;
  return Array.from({ length: count }, (_, index): { dialog: Dialog; good: boolean } => {
    const system = index % 2 ? 'v2' : 'v1';
    const [topic, openings] = random.pick(Object.entries(TOPICS));
    const region = random.pick(REGIONS);
    const tools = TOOLS.filter(() => chance(1 / 6));
    const replies = REPLIES.filter(() => chance(1 / 6));
    const present = { tool: tools, topic: [topic], reply: replies, meta: [region] };
    const isHit = system === 'v2' && planted && present[planted.kind].includes(planted.value);
    const good = chance(isHit ? planted.goodShare : USUAL_GOOD_SHARE);
    const mood = chance(0.5) ? 'neutral' : good ? 'good' : 'bad';
    const turns: Turn[] = [
      { speaker: 'user', text: `${random.pick(openings)} ${random.pick(GOODS)}.` },
      ...tools.flatMap((name): Turn[] => [
        { speaker: 'tool', text: '{}', tool: { name, phase: 'call' } },
        { speaker: 'tool', text: '{}', tool: { name, phase: 'result', failed: chance(0.1) } },
      ]),
      { speaker: 'system', text: ['Thank you for writing.', ...replies].join(' ') },
      { speaker: 'user', text: random.pick(LAST_WORDS[mood]) },
    ];
    const user = `user-${random.below(count / 2)}`;
    return { dialog: { id: `chat-${index}`, system, user, meta: { region }, turns }, good };
  });
}
