const DATE = /^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt]| +)(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?(Z|[-+]\d\d:\d\d)?)?$/;

/** A timestamp in the RFC 3339 form that kustomize prints, or nothing when go-yaml would not take the text for one. */
export function canonicalTimestamp(text: string): string | undefined {
  const match = DATE.exec(text);
  if (!match) return undefined;
  const [, year = '', month = '', day = '', separator, hour = '0', minute = '0', second = '0', digits = '', zone] =
    match;
  const needsZone = separator === 'T' || separator === 't';
  if (needsZone !== (zone !== undefined)) return undefined;
  if (+day < 1 || +day > daysIn(+year, +month) || +hour > 23 || +minute > 59 || +second > 59) return undefined;
  if (zone && (+zone.slice(1, 3) > 24 || +zone.slice(4) > 60)) return undefined;
  const fraction = `.${digits.slice(0, 9)}`.replace(/\.?0*$/, '');
  const offset = !zone || zone.endsWith('00:00') ? 'Z' : zone;
  return `${year}-${pad(month)}-${pad(day)}T${pad(hour)}:${pad(minute)}:${pad(second)}${fraction}${offset}`;
}

function daysIn(year: number, month: number): number {
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  return [31, leap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1] ?? 0;
}

function pad(digits: string): string {
  return digits.padStart(2, '0');
}
