// What the page's script draws along the progress bar.

export function marksOf(claims, length) {
  return { length, marks: claims.map(({ start, end, colour }) => ({ start, end: Math.min(end, length), colour })) };
}
