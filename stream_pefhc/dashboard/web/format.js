// Numbers and times for a person to read.

export const figure = (value) =>
  value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 1 : 0 });

export const counted = (count, one, many = `${one}s`) =>
  `${figure(count)} ${count === 1 ? one : many}`;

const MINUTES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const SECONDS = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

// Times are seconds since 1970, and are shown in the reader's zone.
export const minute = (time) => MINUTES.format(1000 * time);
export const second = (time) => SECONDS.format(1000 * time);
export const period = (first, last) => MINUTES.formatRange(1000 * first, 1000 * last);
