const spelledOut = (url: string): string => url.replace('//localhost:', '//127.0.0.1:');

/** Takes `localhost` and `127.0.0.1` for one host. */
export const sameUrl = (a: string, b: string): boolean => spelledOut(a) === spelledOut(b);
