// npm passes a signal on only to the shell that runs its script. Debian's `sh` then dies and leaves the script running,
// so a script that has lost its parent takes that for SIGTERM.
const parent = process.ppid;

if (process.env.npm_lifecycle_event) {
  const watch = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(watch);
    process.kill(process.pid, 'SIGTERM');
  }, 500).unref();
}
