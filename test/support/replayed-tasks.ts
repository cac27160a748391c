import type { Dialog } from '@dialometer/core/dialog';

/** Each system's dialog for each task, such as "v2-7". Turns 2 and 4 are replies. */
export function replayedTasks(tasks: number, systems = ['v1', 'v2']): Dialog[] {
  return systems.flatMap((system, style) =>
    Array.from({ length: tasks }, (_, index) => ({
      id: `${system}-${index + 1}`,
      system,
      task: `task ${index + 1}`,
      user: `user of ${system}-${index + 1}`,
      turns: [
        { speaker: 'user', text: `Where is parcel ${index + 1}?` },
        { speaker: 'system', text: ['No idea.', 'It is on its way.', 'Let me look.'][style] },
        { speaker: 'user', text: 'When will it come?' },
        { speaker: 'system', text: 'On the next working day.' },
      ],
    })),
  );
}
