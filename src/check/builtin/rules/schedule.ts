/** The schedules that a CronJob takes. */
import type { Check } from '../../values/checks.js';

const PARTS: readonly (readonly [name: string, least: number, most: number, words?: string])[] = [
  ['minute', 0, 59],
  ['hour', 0, 23],
  ['day of the month', 1, 31],
  ['month', 1, 12, 'jan feb mar apr may jun jul aug sep oct nov dec'],
  ['day of the week', 0, 6, 'sun mon tue wed thu fri sat'],
];

const NAMED =
  /^@(?:yearly|annually|monthly|weekly|daily|midnight|hourly|every [-+]?(?:0|(?:(?:\d+(?:\.\d*)?|\.\d+)(?:ns|us|µs|ms|s|m|h))+))$/;

function fitsPart(text: string, [, least, most, words]: (typeof PARTS)[number]): boolean {
  const numberOf = (word: string): number => {
    const index = words?.split(' ').indexOf(word.toLowerCase()) ?? -1;
    return index >= 0 ? index + least : /^\+?\d+$/.test(word) ? Number(word) : Number.NaN;
  };
  return text
    .split(',')
    .filter(Boolean)
    .every((stretch) => {
      const [span = '', step = '1', ...moreSteps] = stretch.split('/');
      const [from = '', to = from, ...moreEnds] = span.split('-');
      if (moreSteps.length > 0 || !/^\+?0*[1-9]\d*$/.test(step)) return false;
      if (from === '*' || from === '?') return true;
      return moreEnds.length === 0 && least <= numberOf(from) && numberOf(from) <= numberOf(to) && numberOf(to) <= most;
    });
}

export const schedule: Check = (field) => {
  const { text } = field;
  if (!field.isText || NAMED.test(text)) return;
  const parts = text.trim().split(/\s+/);
  const wrong = PARTS.find((part, index) => !fitsPart(parts[index] ?? '', part));
  if (text.includes('TZ')) field.mustBe('schedule', 'a schedule without a time zone', 'Put the zone in timeZone.');
  else if (parts.length !== PARTS.length)
    field.mustBe('schedule', 'five fields such as "30 2 * * 1-5", or a word such as @daily');
  else if (wrong) field.mustBe('schedule', 'a cron schedule', `The ${wrong[0]} goes from ${wrong[1]} to ${wrong[2]}.`);
};

export const timeZone: Check = (field) => {
  if (!field.isText) return;
  try {
    const known = new Intl.DateTimeFormat('en', { timeZone: field.text }).resolvedOptions().timeZone;
    const isOtherCase = known !== field.text && known.toLowerCase() === field.text.toLowerCase();
    if (isOtherCase) field.mustBe('schedule', 'a time zone', `Did you mean ${known}?`);
  } catch {
    field.mustBe('schedule', 'a time zone such as Europe/Paris');
  }
};
