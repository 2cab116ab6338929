import { endedWithoutCall, type Guard } from '../guard';
import { opening } from '../text/excerpts';
import { textsOf } from '../turn-facts';
import { CallScanner } from './calls/call-scanner';
import { regenerate, truncated } from './calls/regenerate';

/** Recovers the calls that an engine's parser missed and passed on as text, and asks again for one that is cut off. */
export default {
  id: 'text-call',
  title: 'Call written as text',
  task: 'C4',
  group: 'tools',
  ships: 'on',
  hold({ tools }) {
    const scanner = new CallScanner(tools);
    return (text) => scanner.add(text);
  },
  check(answer, facts) {
    if (answer.calls.length > 0 || facts.tools.size === 0) return;
    const scanner = new CallScanner(facts.tools);
    const start = answer.text.length - scanner.add(answer.text);
    const { calls, cutOff } = scanner.end();
    const ended = endedWithoutCall(answer, facts);
    if (cutOff ? !ended && answer.finish !== 'length' : !ended || calls.length === 0) return;
    const written = answer.text.slice(start).trim();
    // A call that a user or a file wrote first is a quotation, and running it would let any file give orders.
    const quoted = unspaced(written);
    if (textsOf(facts, 'user', 'tool').some((text) => unspaced(text).includes(quoted))) return;
    if (cutOff) return regenerate([{ id: '', name: cutOff, arguments: written }], () => truncated(cutOff));
    return {
      rule: 'written_as_text',
      evidence: `The model wrote its call to ${calls.map(({ name }) => name).join(' and ')} as text.`,
      excerpt: opening(written),
      remedy: { type: 'repair', text: answer.text.slice(0, start), calls },
    };
  },
} satisfies Guard;

const unspaced = (text: string) => text.replace(/\s+/g, '');
