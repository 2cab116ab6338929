// The fake engine as a process. A request's first bytes say what to answer, so that no body has to be parsed.
import { DONE, delta, finish, usageFrame } from '../proxy-core/testing/chat-frames';
import { type Answer, FakeEngine, type Step } from '../proxy-core/testing/fake-engine';

const ROLE = delta({ role: 'assistant', content: '' });
const WORD = delta({ content: ' word' });

function* paced(frames: number, gapMs: number): Generator<Step> {
  const start = performance.now();
  yield ROLE;
  for (let frame = 1; frame <= frames; frame++) {
    yield WORD;
    yield Math.max(0, start + frame * gapMs - performance.now());
  }
  yield finish('stop') + usageFrame(250, frames) + DONE;
}

const AT_ONCE: Answer = { steps: [ROLE + WORD.repeat(4) + finish('stop') + usageFrame(250, 4) + DONE] };

async function main(): Promise<void> {
  const engine = await FakeEngine.start({ record: false });
  engine.script = ({ bytes }) => {
    const pace = /paced:(\d+)x(\d+)/.exec(bytes.toString('latin1', 0, 300));
    return pace ? { steps: paced(Number(pace[1]), Number(pace[2])) } : AT_ONCE;
  };
  console.log(engine.url);
}

void main();
