export type ColorChoice = 'auto' | 'always' | 'never';

export function useColor(choice: ColorChoice): boolean {
  if (choice !== 'auto') return choice === 'always';
  return process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}
