/** An hour of running makes up for a day of sleep. */
const MOST_SPEED = 24;

/** The time by which rows expire. It follows the wall clock at a bounded speed, so a jump ahead deletes next to nothing. */
export function retentionClock(): () => number {
  let ms = Date.now();
  let readAt = performance.now();
  return () => {
    const at = performance.now();
    ms = Math.min(Date.now(), ms + Math.ceil((at - readAt) * MOST_SPEED));
    readAt = at;
    return ms;
  };
}
