// `npm run bench` runs every benchmark; `npm run bench -- relay guards` runs those named.
const BENCHMARKS: Record<string, () => Promise<{ run(): Promise<void> }>> = {
  parallel: () => import('./parallel'),
  relay: () => import('./relay'),
  profile: () => import('./profile'),
  peers: () => import('./peers'),
  desktop: () => import('./desktop'),
  crowd: () => import('./crowd'),
  features: () => import('./features'),
  large: () => import('./large'),
  commands: () => import('./commands'),
  translation: () => import('./translation'),
  guards: () => import('./guards'),
  plan: () => import('./plan'),
  ledger: () => import('./ledger'),
  screens: () => import('./screens'),
};

async function main(): Promise<void> {
  const named = process.argv.slice(2).filter((argument) => !argument.startsWith('-'));
  for (const name of named.length > 0 ? named : Object.keys(BENCHMARKS)) {
    const load = BENCHMARKS[name];
    if (!load) throw new Error(`There is no benchmark "${name}". Choose from: ${Object.keys(BENCHMARKS).join(', ')}.`);
    console.log(`\n${name}`);
    await (await load()).run();
  }
}

void main();
