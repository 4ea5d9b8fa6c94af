// Numbers and sentences, as the commands word them.

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const whole = (number) => Math.round(number).toLocaleString("en");

export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** With about this many digits, but never fewer than those before the point. */
export function figure(number, digits = 4) {
  const size = Math.abs(number);
  const isExtreme = size >= 1e7 || (size > 0 && size < 1e-4);
  const text = isExtreme
    ? number.toExponential(digits - 1).replace("e+", "e")
    : size >= 10 ** (digits - 1)
      ? whole(number)
      : (number + 0).toLocaleString("en", { maximumSignificantDigits: digits });
  return text.replace(/^-/, "−");
}

/** A mean with its interval and its number of games. */
export const estimateText = ({ mean, ci95: [low, high], games }) =>
  `${figure(mean)} (95%: ${figure(low)} to ${figure(high)}; ${counted(games, "game")})`;
