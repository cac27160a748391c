// What the simulated callers and the simulated bus line say. `@` stands for a slot's value.

const words = (text: string) => text.split(' ');

const streets = words(
  'Alder Barley Beacon Birch Canal Castle Cedar Chapel Cherry College Copper Dock Elm Ferry Forge Garden Granite Harbour Hazel Heron Juniper Kiln Lantern Linden Maple Market Meadow Mill Orchard Quarry River Rowan Station Summit Tannery Union Valley Walnut Wharf Willow',
);
const kinds = words('Street Road Avenue Square Park Bridge Lane Hill Gate Cross');
const stops = streets.flatMap((street) => kinds.map((kind) => `${street} ${kind}`));
const times = words('six seven eight nine ten eleven twelve one two three four five').flatMap(
  (hour) => ["o'clock", 'fifteen', 'thirty', 'forty five'].map((minutes) => `${hour} ${minutes}`),
);

export interface Slot {
  readonly values: readonly string[];
  readonly questions: readonly string[];
  readonly answers: readonly string[];
  readonly confirmations: readonly string[];
}

export const slots: readonly Slot[] = [
  {
    values: stops,
    questions: ['Where are you leaving from?', 'Which stop do you start at?'],
    answers: ['@', 'from @', "i'm at @", 'leaving from @ please', 'uh the stop near @'],
    confirmations: ['Leaving from @. Is that right?', 'From @, correct?'],
  },
  {
    values: stops,
    questions: ['Where do you want to go?', 'And where to?'],
    answers: ['@', 'to @', 'i need to get to @', '@ please', 'which bus goes to @'],
    confirmations: ['Going to @. Is that right?', 'To @, correct?'],
  },
  {
    values: times,
    questions: ['When do you want to travel?', 'At what time?'],
    answers: ['@', 'around @', 'at @ if possible', 'some time after @'],
    confirmations: ['At @. Is that right?', 'Around @, correct?'],
  },
];

export const routes = words('4 7 12 16 23 28X 35 41 54 58 72 90');

export const phrases = {
  greeting: [
    'Welcome to the city bus line. Say help at any time.',
    'Hello, this is bus information.',
  ],
  notUnderstood: ["Sorry, I didn't catch that.", "I'm sorry, I did not understand."],
  help: ['Name a stop or a time, such as Mill Road or nine thirty.'],
  apology: ['Sorry about that.', "Let's try again."],
  giveUp: ["I'm sorry, I can't help with that. Please call back during office hours."],
  goodbye: ['Have a good trip. Goodbye.', 'Thanks for calling. Goodbye.'],
  yes: ['yes', 'yeah', "that's right", 'correct', 'yes please'],
  no: ['no', "no that's wrong", 'no i said @', 'no not that', 'no no @'],
  askForHelp: ['help', 'i need help', 'can i get some help'],
  frustration: [
    'this is useless',
    'oh forget it',
    'let me talk to a person',
    "you're not listening",
  ],
  thanks: ['thank you', 'great thanks', 'perfect thank you goodbye', 'okay bye'],
  complaint: ["that's not where i'm going", 'no that is the wrong bus', 'okay bye'],
};
